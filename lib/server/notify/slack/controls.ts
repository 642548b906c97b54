import type { InputBlock, PlainTextOption } from '@slack/web-api'
import type { FormNode } from '../../../core/forms/read-form.ts'
import { UNSET } from '../../../core/forms/to-draft.ts'
import type { Draft, Option } from '../../../core/forms/types.ts'
import { jsonKey } from '../../../core/json-schema/json.ts'
import { revealHidden } from '../../../core/wording/reveal.ts'
import { inert, plain } from './blocks.ts'

// Slack's own limits.
const MAX_INPUT = 3000
const MAX_OPTION_TEXT = 75
const MAX_OPTIONS = 100
const MAX_CHECKBOXES = 10
const MAX_RADIOS = 5

/** What Slack sends for one input. */
export interface Entry {
  value?: string | null | undefined
  selected_date?: string | null | undefined
  selected_time?: string | null | undefined
  selected_date_time?: number | null | undefined
  selected_option?: { value: string } | null | undefined
  selected_options?: { value: string }[] | null | undefined
}

/** A field as one of Slack's elements, and the way back. An empty entry reads as undefined. */
export interface Control {
  element: InputBlock['element']
  read(entry: Entry): Draft | undefined
}

/** Whether Slack shows all of this text where it takes `max` characters. */
export const fits = (text: string, max: number): boolean => inert(revealHidden(text)).length <= max

const textOf = ({ draft }: FormNode): string | undefined => ('text' in draft && draft.text) || undefined

function typed(node: FormNode, kind: 'text' | 'number' | 'date', multiline: boolean = false): Control | undefined {
  const initial = textOf(node)
  if (initial && (initial.length > MAX_INPUT || revealHidden(initial) !== initial)) return undefined
  return {
    element: { type: 'plain_text_input', multiline: multiline || initial?.includes('\n'), initial_value: initial },
    read: ({ value }) => (value ? { kind, text: value } : undefined),
  }
}

function dated(node: FormNode, picker: string): Control | undefined {
  const initial = textOf(node)
  const read: Control['read'] = ({ selected_date, selected_time }) => {
    const text = selected_date ?? selected_time
    return text ? { kind: 'date', text } : undefined
  }
  if (picker === 'date') return { element: { type: 'datepicker', initial_date: initial }, read }
  if (picker === 'time' && (initial ?? '').length <= 5)
    return { element: { type: 'timepicker', initial_time: initial }, read }
  return typed(node, 'date')
}

function moment({ value, draft }: FormNode): Control {
  const initial = typeof value === 'string' ? Math.floor(Date.parse(value) / 1000) : undefined
  return {
    element: { type: 'datetimepicker', initial_date_time: initial },
    read: ({ selected_date_time: seconds }) => {
      if (typeof seconds !== 'number') return undefined
      if (seconds === initial) return draft
      return { kind: 'moment', local: new Date(seconds * 1000).toISOString().slice(0, 19), zone: 'Z' }
    },
  }
}

function picked({ field, draft, required }: FormNode, given: Option[]): Control | undefined {
  const texts = given.flatMap(({ label, description }) => [label, description || label])
  if (given.length > MAX_OPTIONS || !texts.every((text) => text.trim() && fits(text, MAX_OPTION_TEXT))) return undefined
  const keys = given.map(({ value }) => jsonKey(value))
  const options = given.map(
    ({ label, description }, at): PlainTextOption => ({
      value: String(at),
      text: plain(revealHidden(label)),
      description: description ? plain(revealHidden(description)) : undefined,
    }),
  )
  const shown = 'picked' in draft ? [draft.picked].flat() : []
  const initial = options.filter((_, at) => shown.includes(keys[at] ?? ''))
  const read: Control['read'] = ({ selected_option, selected_options }) => {
    const chosen = selected_options ?? (selected_option ? [selected_option] : [])
    const all = keys.filter((_, at) => chosen.some(({ value }) => value === String(at)))
    if (field.kind === 'multi-choice') return all.length > 0 || required ? { kind: field.kind, picked: all } : UNSET
    return all[0] === undefined ? undefined : { kind: 'choice', picked: all[0] }
  }
  // A radio button cannot be cleared, so an optional choice is a list.
  if (field.kind === 'choice') {
    const type = required && options.length <= MAX_RADIOS ? 'radio_buttons' : 'static_select'
    return { element: { type, options, initial_option: initial[0] }, read }
  }
  const type = options.length <= MAX_CHECKBOXES ? 'checkboxes' : 'multi_static_select'
  return { element: { type, options, initial_options: initial.length > 0 ? initial : undefined }, read }
}

/** Undefined for a field that Slack has no element for, and for a password, which must not pass through Slack. */
export function controlOf(node: FormNode): Control | undefined {
  const { field, draft } = node
  if (draft.kind === 'json') return undefined
  switch (field.kind) {
    case 'text':
      return field.format === 'password' ? undefined : typed(node, 'text', field.multiline)
    case 'number':
      return typed(node, 'number')
    case 'date':
      return dated(node, field.picker)
    case 'moment':
      return field.format === 'date-time' ? moment(node) : undefined
    case 'choice':
    case 'multi-choice':
      return picked(node, field.options)
    case 'const':
      return picked(node, [{ value: field.value, label: field.value === true ? 'Yes' : jsonKey(field.value) }])
    default:
      return undefined
  }
}
