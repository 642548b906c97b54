import { stringifyJson } from '../../contract/json.ts'
import { isConsent } from '../../core/forms/consent.ts'
import { momentDraft } from '../../core/forms/moments.ts'
import { constLabel } from '../../core/forms/options.ts'
import { type FormNode, openedDraft } from '../../core/forms/read-form.ts'
import { ranking, readLeaf } from '../../core/forms/read-leaf.ts'
import { UNSET } from '../../core/forms/to-draft.ts'
import type { Draft, Field, FieldOf, Option } from '../../core/forms/types.ts'
import { jsonKey } from '../../core/json-schema/json.ts'
import { say } from '../../core/json-schema/wording.ts'
import { CliError } from '../../server/host/cli-error.ts'
import { type Choice, type Prompts, tell, warn } from './prompts.ts'

const NULL: Draft = { kind: 'null' }

/** The ways to give a field no value, where it allows any. */
export const noValueChoices = ({ required, field }: FormNode): Choice<Draft>[] => [
  ...(required ? [] : [{ value: UNSET, label: 'Skip' }]),
  ...(field.nullable ? [{ value: NULL, label: 'None', hint: 'sent as null' }] : []),
]

const keyed = (options: Option[]): Choice<string>[] =>
  options.map(({ value, label, description }) => ({ value: jsonKey(value), label, hint: description }))

/** Picks among drafts, starting on the one that the field holds, so that Enter changes nothing. */
export function pickDraft(prompts: Prompts, title: string, node: FormNode, choices: Choice<Draft>[]): Promise<Draft> {
  const notYet = node.required && isConsent(node.field) ? [{ value: UNSET, label: 'Not yet' }] : []
  const all = [...notYet, ...choices, ...noValueChoices(node)]
  const held = stringifyJson(node.draft)
  return prompts.pick(
    title,
    all,
    all.findIndex(({ value }) => stringifyJson(value) === held),
  )
}

function typedDraft(field: Field, kind: Draft['kind'] | Field['kind'], text: string): Draft {
  if (kind === 'text' || kind === 'number' || kind === 'date')
    return { kind, text: kind === 'text' ? text : text.trim() }
  // Typed text is not `exact`: it is sent in the form that the schema asks for.
  if (kind === 'moment' && field.kind === 'moment')
    return { kind, local: text.trim(), ...momentDraft(field, text.trim()), exact: undefined }
  return { kind: 'json', text }
}

function placeholderOf(field: Field): string | undefined {
  if (field.kind === 'date')
    return { date: 'YYYY-MM-DD', time: 'HH:MM', 'datetime-local': 'YYYY-MM-DDTHH:MM' }[field.picker]
  if (field.kind !== 'moment') return field.placeholder
  return `${field.format === 'time' ? '' : 'YYYY-MM-DD '}HH:MM in your time, or end with Z or +HH:MM`
}

async function askTyped(prompts: Prompts, title: string, { field, draft, required, value }: FormNode): Promise<Draft> {
  const kind = draft.kind === 'json' ? 'json' : field.kind
  const initial = 'text' in draft ? draft.text : typeof value === 'string' ? value : ''
  const emptyDraft = (): Draft => {
    if (required && field.nullable) return NULL
    return required && field.kind === 'text' && field.allowsEmpty ? { kind: 'text', text: '' } : UNSET
  }
  const draftOf = (text: string): Draft => {
    if (text === initial && value !== undefined) return draft
    return text === '' ? emptyDraft() : typedDraft(field, kind, text)
  }
  const isText = field.kind === 'text'
  const notes = [kind === 'json' && 'JSON', !required && 'optional', required && field.nullable && 'empty for none']
  const note = notes.filter(Boolean).join(', ')
  const typed = await prompts.type(note ? `${title} (${note})` : title, {
    initial,
    placeholder: placeholderOf(field),
    style: isText && field.format === 'password' ? 'secret' : isText && field.multiline ? 'lines' : 'line',
    problem: (text) => {
      const reading = readLeaf(field, draftOf(text))
      return reading.problem ?? (required && reading.value === undefined ? say.required : undefined)
    },
  })
  return draftOf(typed)
}

async function askMany(
  prompts: Prompts,
  title: string,
  node: FormNode,
  field: FieldOf<'multi-choice'>,
): Promise<Draft> {
  let picked = node.draft.kind === 'multi-choice' ? node.draft.picked : []
  for (;;) {
    picked = await prompts.pickMany(node.required ? title : `${title} (optional)`, keyed(field.options), picked)
    const draft: Draft = { kind: 'multi-choice', picked }
    const wasEmpty = Array.isArray(node.value) && node.value.length === 0
    const [noValue] = noValueChoices(node)
    if (picked.length === 0 && noValue && !wasEmpty) return node.draft.kind === 'null' ? NULL : noValue.value
    const { problem } = readLeaf(field, draft)
    if (!problem) return draft
    warn(problem)
  }
}

/** One place after another, from the options that are left. */
async function askRanked(prompts: Prompts, title: string, node: FormNode, field: FieldOf<'ranked'>): Promise<Draft> {
  const places = Math.min(field.maxItems, field.options.length)
  const order = keyed(ranking(field.options, node.draft.kind === 'ranked' ? node.draft.picked : []))
  const picked: string[] = []
  while (picked.length < places) {
    const left = order.filter(({ value }) => !picked.includes(value))
    const choices: Choice<string | Draft>[] = [...left, ...(picked.length === 0 ? noValueChoices(node) : [])]
    const [only, another] = choices
    const held = choices.findIndex(({ value }) => typeof value !== 'string' && value.kind === node.draft.kind)
    const next =
      only && !another
        ? only.value
        : await prompts.pick(`${title}: place ${picked.length + 1} of ${places}`, choices, held)
    if (typeof next !== 'string') return next
    picked.push(next)
  }
  tell(
    ranking(field.options, picked)
      .slice(0, places)
      .map(({ label }, index) => `${index + 1}. ${label}`)
      .join('  '),
  )
  return { kind: 'ranked', picked }
}

/** Asks for a field that holds no other fields. */
export async function askLeaf(prompts: Prompts, title: string, node: FormNode): Promise<Draft> {
  const { field, draft, required } = node
  if (draft.kind === 'json') return askTyped(prompts, title, node)
  switch (field.kind) {
    case 'choice': {
      const choices = keyed(field.options).map((choice) => ({
        ...choice,
        value: { kind: 'choice', picked: choice.value } as const,
      }))
      return pickDraft(prompts, title, node, choices)
    }
    case 'multi-choice':
      return askMany(prompts, title, node, field)
    case 'ranked':
      return askRanked(prompts, title, node, field)
    case 'const':
      if (!required || field.nullable || field.needsTick)
        return pickDraft(prompts, title, node, [{ value: openedDraft(field), label: constLabel(field.value) }])
      tell(`${title}: ${constLabel(field.value)}`)
      return openedDraft(field)
    case 'confirm':
      return draft
    case 'never':
      if (required && !field.nullable) throw new CliError(`No value fits "${title}", so this can only be declined.`)
      return required ? NULL : UNSET
    default:
      return askTyped(prompts, title, node)
  }
}
