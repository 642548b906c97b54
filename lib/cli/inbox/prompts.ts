import * as clack from '@clack/prompts'
import { clip } from '../../core/wording/clip.ts'
import { revealHidden, splitHidden } from '../../core/wording/reveal.ts'
import { oneLine } from '../output.ts'

/** Text as a prompt may show it for editing, and the way back: each spelt-out character that is left in place returns. */
function editable(text: string): { shown: string; restore: (typed: string) => string } {
  const shown = revealHidden(text)
  const hidden = new Map(
    splitHidden(text).flatMap((part) => (part.hidden ? [[revealHidden(part.text), part.text]] : [])),
  )
  const restore = (typed: string): string =>
    typed === shown ? text : typed.replace(/⟨U\+[0-9A-F]+⟩/g, (label) => hidden.get(label) ?? label)
  return { shown, restore }
}

/** Past this many, a list is searched by typing. */
const MOST_LISTED = 15
const MOST_HINT = 300

/** The person pressed Escape or Ctrl+C, or the request was settled elsewhere. */
export class Cancelled extends Error {}

/** Pressing `key` picks the choice at once. */
export type Choice<Value> = { value: Value; label: string; hint?: string | undefined; key?: string | undefined }

export interface Typing {
  initial?: string | undefined
  placeholder?: string | undefined
  style?: 'line' | 'lines' | 'secret'
  problem?: (text: string) => string | undefined
}

/** By position, since the library compares values by identity and searches their text. */
const listed = (choices: Choice<unknown>[]): { value: number; label: string; hint?: string }[] =>
  choices.map(({ label, hint, key }, value) => ({
    value,
    label: oneLine(key ? `${label} [${key}]` : label),
    hint: hint && oneLine(clip(hint, MOST_HINT)),
  }))

async function selectOrPress(
  options: clack.SelectOptions<number> & { signal: AbortSignal },
  choices: Choice<unknown>[],
): Promise<number | typeof clack.CANCEL_SYMBOL> {
  const pressed = new AbortController()
  function onKey(typed: string | undefined): void {
    const index = choices.findIndex(({ key }) => key !== undefined && key === typed?.toUpperCase())
    if (index !== -1) pressed.abort(index)
  }
  process.stdin.on('keypress', onKey)
  const picked = await clack.select({ ...options, signal: AbortSignal.any([options.signal, pressed.signal]) })
  process.stdin.off('keypress', onKey)
  return pressed.signal.aborted ? pressed.signal.reason : picked
}

const byLabel = (search: string, { label = '' }: { label?: string }): boolean =>
  label.toLowerCase().includes(search.toLowerCase())

/** The multi-line prompt moves one UTF-16 unit for each key, which would put the next letter inside an emoji. */
function stepOverPair(character: string | undefined): void {
  if (character?.length === 2) process.stdin.emit('keypress', undefined, { name: 'right' })
}

export const warn = (text: string): void => clack.log.warn(oneLine(text))
export const tell = (text: string): void => clack.log.message(oneLine(text))

/** The prompt library, for text that an agent wrote. Every prompt throws `Cancelled` once `signal` is aborted. */
export class Prompts {
  readonly #signal: AbortSignal | undefined

  constructor(signal?: AbortSignal) {
    this.#signal = signal
  }

  async pick<Value>(title: string, choices: Choice<Value>[], initial = 0): Promise<Value> {
    const common = { message: oneLine(title), options: listed(choices), initialValue: Math.max(0, initial) }
    const index = await this.#ask((signal) =>
      choices.length > MOST_LISTED
        ? clack.autocomplete({ ...common, signal, filter: byLabel, maxItems: MOST_LISTED })
        : selectOrPress({ ...common, signal }, choices),
    )
    const choice = choices[index]
    // A search that matches nothing can still be submitted.
    return choice ? choice.value : this.pick(title, choices, initial)
  }

  /** The ticked values, in the order of the choices. */
  async pickMany<Value>(title: string, choices: Choice<Value>[], ticked: Value[]): Promise<Value[]> {
    const initialValues = choices.flatMap(({ value }, index) => (ticked.includes(value) ? index : []))
    const common = { message: oneLine(title), options: listed(choices), initialValues, required: false }
    const indexes = await this.#ask((signal) =>
      choices.length > MOST_LISTED
        ? clack.autocompleteMultiselect({ ...common, signal, filter: byLabel, maxItems: MOST_LISTED })
        : clack.multiselect({ ...common, signal }),
    )
    return choices.filter((_, index) => indexes.includes(index)).map(({ value }) => value)
  }

  async type(title: string, { initial = '', placeholder, style = 'line', problem }: Typing = {}): Promise<string> {
    const { shown, restore } = editable(initial)
    const read = (typed = ''): string => (style === 'secret' ? typed || initial : restore(typed))
    const validate = (typed: string | undefined): string | undefined => {
      const found = problem?.(read(typed))
      return found && oneLine(found)
    }
    const message = oneLine(title)
    const common = { message, validate, initialValue: shown, placeholder: placeholder && oneLine(placeholder) }
    const typed = await this.#ask((signal) => {
      if (style === 'secret') return clack.password({ message, validate, signal })
      if (style === 'line' && !/[\n\t]/.test(shown)) return clack.text({ ...common, signal })
      // Were a blank line to end it, the rest of a pasted text would be typed into the prompts that follow.
      const lines = clack.multiline({
        ...common,
        message: `${message} (Tab, then Enter, when done)`,
        showSubmit: true,
        signal,
      })
      process.stdin.on('keypress', stepOverPair)
      return lines.finally(() => process.stdin.off('keypress', stepOverPair))
    })
    return read(typed)
  }

  /** Each prompt gets its own signal, because the library goes on listening to one after the prompt has ended. */
  async #ask<Value>(prompt: (signal: AbortSignal) => Promise<Value | typeof clack.CANCEL_SYMBOL>): Promise<Value> {
    if (this.#signal?.aborted) throw new Cancelled()
    const own = new AbortController()
    const abort = (): void => own.abort()
    this.#signal?.addEventListener('abort', abort)
    const value = await prompt(own.signal)
    this.#signal?.removeEventListener('abort', abort)
    if (clack.isCancel(value)) throw new Cancelled()
    return value
  }
}
