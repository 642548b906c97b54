'use client'

import { X } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, type Ref, useId, useState } from 'react'
import { isComposing } from '@/components/frame/keys'
import { Button, FieldError, IconButton, Input, RevealedText } from '@/components/ui'
import { describeScope } from '@/lib/rules/scope-words'
import { KNOWN_SCOPES, scopeProblem } from '@/lib/rules/scopes'
import { ScopeChip } from './scope-list'

type ScopesInputProps = {
  value: readonly string[]
  onChange: (scopes: string[]) => void
  suggestions?: readonly string[]
  disabled?: boolean
  ref?: Ref<HTMLInputElement>
}

/** Edits a list of scopes. Put it in a `Field`, under a `Controller`: `render={({ field }) => <ScopesInput {...field} />}`. */
export function ScopesInput({
  value,
  onChange,
  suggestions = KNOWN_SCOPES,
  disabled,
  ref,
}: ScopesInputProps): ReactElement {
  const listId = useId()
  const [text, setText] = useState('')
  const [problem, setProblem] = useState<string | null>(null)

  function add(): void {
    const scope = text.trim()
    const found = scope ? scopeProblem(scope) : null
    setProblem(found)
    if (!scope || found) return
    if (!value.includes(scope)) onChange([...value, scope])
    setText('')
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || isComposing(event.nativeEvent) || !text.trim()) return
    event.preventDefault()
    add()
  }

  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex gap-2">
        <Input
          ref={ref}
          list={listId}
          value={text}
          disabled={disabled}
          placeholder="git.push or filesystem.write:/repo"
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
          // A scope typed and then left must not be dropped when the form is saved.
          onBlur={add}
        />
        <Button disabled={disabled} onClick={add} aria-label="Add scope">
          Add
        </Button>
      </div>
      <datalist id={listId}>
        {suggestions
          .filter((scope) => !value.includes(scope))
          .map((scope) => (
            <option key={scope} value={scope} label={describeScope(scope)} />
          ))}
      </datalist>
      <FieldError>{problem}</FieldError>
      {value.length > 0 && (
        <ul className="divide-y rounded-md border">
          {value.map((scope) => (
            <li key={scope} className="flex items-center gap-2 py-0.5 pr-0.5 pl-2">
              <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2 py-1">
                <ScopeChip scope={scope} />
                <span className="wrap-anywhere text-muted text-xs">
                  <RevealedText text={describeScope(scope)} />
                </span>
              </span>
              <IconButton
                icon={X}
                label={`Remove ${scope}`}
                disabled={disabled}
                onClick={() => onChange(value.filter((each) => each !== scope))}
              />
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
