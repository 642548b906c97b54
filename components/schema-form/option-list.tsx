import { clsx } from 'clsx'
import { type KeyboardEvent, type ReactElement, useId, useState } from 'react'
import { isComposing } from '@/components/frame/keys'
import { useCommands } from '@/components/frame/shortcuts'
import { Checkbox, Input, Kbd, Radio, RevealedText } from '@/components/ui'
import { MOST_OPTIONS_DRAWN } from '@/lib/core/forms/drawn-part'
import type { FormNode } from '@/lib/core/forms/read-form'
import { useSchemaForm } from './context'

const MOST_WITHOUT_SEARCH = 5

const MOST_INLINE_CHARACTERS = 40
const DIGITS = [...'123456789']

type Props = {
  options: { label: string; description?: string }[]
  node: FormNode
  isPicked: (index: number) => boolean
  onPick: (index: number) => void
  multiple?: boolean
}

const fold = (text: string): string => text.normalize('NFKC').toLowerCase().trim()

/** Radios or checkboxes: side by side when few and short, and with a search box when many. */
export function OptionList({ options, node, isPicked, onPick, multiple }: Props): ReactElement {
  // The keys 1 to 9 pick the first nine.
  const numbered = useSchemaForm().numbered === node
  const name = useId()
  const [search, setSearch] = useState('')
  const sought = fold(search)
  const matches = options
    .map((option, index) => ({ ...option, index }))
    .filter(({ label, description = '' }) => !sought || fold(`${label} ${description}`).includes(sought))
  const drawn = matches.filter(({ index }, place) => place < MOST_OPTIONS_DRAWN || (!multiple && isPicked(index)))
  const searchable = options.length > MOST_WITHOUT_SEARCH
  const isShort =
    !options.some((each) => each.description) &&
    options.map((each) => each.label).join('').length <= MOST_INLINE_CHARACTERS
  const inline = !searchable && !numbered && isShort

  const pickByKey = (key: string): void => {
    const input = document.getElementById(`${name}-${drawn[Number(key) - 1]?.index}`)
    input?.click()
    input?.focus()
  }
  useCommands([{ label: 'Pick an option', keys: DIGITS.slice(0, drawn.length), run: pickByKey, disabled: !numbered }])

  const pickBestMatch = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.ctrlKey || event.metaKey || isComposing(event.nativeEvent)) return
    event.preventDefault()
    const best = matches.find(({ label }) => fold(label) === sought) ?? matches[0]
    if (sought && best) pickByKey(String(drawn.indexOf(best) + 1))
  }

  const Choice = multiple ? Checkbox : Radio
  const picked = options.filter((_, index) => isPicked(index))
  return (
    <div className="space-y-1.5">
      {searchable && (
        <Input
          type="search"
          aria-label={`Search the options of ${node.label}`}
          placeholder={`Search ${options.length} options`}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          onKeyDown={pickBestMatch}
        />
      )}
      <div
        className={clsx(
          inline ? 'flex flex-wrap gap-2' : 'divide-y rounded-md border',
          searchable && 'max-h-64 overflow-y-auto',
          'empty:hidden',
        )}
      >
        {drawn.map(({ label, description, index }, place) => (
          <div
            key={index}
            className={clsx(
              'relative flex items-center transition hover:bg-subtle has-checked:bg-accent-soft',
              inline && 'rounded-md border has-checked:border-accent-ink',
            )}
          >
            <Choice
              id={`${name}-${index}`}
              name={name}
              className="min-w-0 flex-1 px-2.5 py-1.5 wrap-anywhere"
              label={<RevealedText text={label} />}
              hint={description && <RevealedText text={description} />}
              checked={isPicked(index)}
              onChange={() => onPick(index)}
            />
            {numbered && place < DIGITS.length && (
              <span aria-hidden className="mr-2.5 flex text-muted touch:hidden">
                <Kbd keys={String(place + 1)} />
              </span>
            )}
          </div>
        ))}
      </div>
      {searchable && (
        <p role="status" className="text-muted text-xs wrap-anywhere empty:hidden">
          {matches.length === 0 && 'No option matches. '}
          {matches.length > drawn.length && `Showing ${drawn.length} of ${matches.length}; search to find the rest. `}
          {picked.length > 0 && `Chosen: ${picked.map(({ label }) => label).join(', ')}`}
        </p>
      )}
    </div>
  )
}
