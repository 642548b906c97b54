import type { InputBlock } from '@slack/web-api'
import { allNodes, type FormNode, formProblems, readForm } from '../../../core/forms/read-form.ts'
import { UNSET } from '../../../core/forms/to-draft.ts'
import type { Draft, Field } from '../../../core/forms/types.ts'
import { type Path, type Problem, toPointer } from '../../../core/json-schema/json.ts'
import { sha256 } from '../../../core/proof/digest.ts'
import { revealHidden } from '../../../core/wording/reveal.ts'
import { plain } from './blocks.ts'
import { type Control, controlOf, type Entry, fits } from './controls.ts'

/** A modal takes 100 blocks, and the card comes first. */
const MAX_INPUTS = 50
const MAX_LABEL = 2000
export const INPUT_ACTION = 'input'

export interface Input {
  id: string
  path: Path
  block: InputBlock
  /** The draft of the whole form, with this input as Slack sent it. */
  put(entry: Entry): Draft
}

export interface Form {
  /** Undefined when the form needs or would send something that a modal cannot show. */
  inputs: Input[] | undefined
  /** The labels of optional fields that only the dashboard can show. */
  leftOut: string[]
  value: unknown
  problems: Problem[]
}

function emptyDraft({ field, required }: FormNode): Draft {
  if (required && field.nullable) return { kind: 'null' }
  return required && field.kind === 'text' && field.allowsEmpty ? { kind: 'text', text: '' } : UNSET
}

function inputOf(node: FormNode, groups: FormNode[], { element, read }: Control): Input | undefined {
  const label = [...groups.slice(1), node].map((each) => each.label).join(' › ')
  const hint = node.field.description
  if (!fits(label, MAX_LABEL) || !fits(hint ?? '', MAX_LABEL)) return undefined
  // Slack keeps what was entered under an id. A condition can put other options at the same path.
  const options = 'options' in element ? JSON.stringify(element.options) : ''
  const id = sha256(toPointer(node.path) + element.type + options).slice(0, 16)
  const mayBeEmpty = emptyDraft(node) !== UNSET || (node.field.kind === 'multi-choice' && node.field.minItems === 0)
  const block: InputBlock = {
    type: 'input',
    block_id: id,
    label: plain(revealHidden(label).trim() || 'Answer'),
    hint: hint?.trim() ? plain(revealHidden(hint)) : undefined,
    optional: !node.required || mayBeEmpty,
    element: { ...element, action_id: INPUT_ACTION },
  }
  return { id, path: node.path, block, put: (entry) => node.put(read(entry) ?? emptyDraft(node)) }
}

function layOut(root: FormNode): Pick<Form, 'inputs' | 'leftOut'> {
  const inputs: Input[] = []
  const missing: FormNode[] = []
  function visit(node: FormNode, groups: FormNode[]): void {
    if (node.field.kind === 'const' && !node.field.needsTick) return
    if (node.field.kind === 'object' && node.children.length > 0) {
      for (const child of node.children) visit(child, [...groups, node])
      return
    }
    const control = controlOf(node)
    const input = control && inputOf(node, groups, control)
    if (input) inputs.push(input)
    else missing.push(node)
  }
  if (allNodes(root).length > 2 * MAX_INPUTS) return { inputs: undefined, leftOut: [] }
  visit(root, [])
  // A default that is not shown would be sent unseen.
  const whole = missing.every(({ required, value }) => !required && value === undefined)
  return {
    inputs: whole && inputs.length <= MAX_INPUTS ? inputs : undefined,
    leftOut: missing.map(({ label }) => label),
  }
}

/** A field tree as a modal's inputs, filled in with `entries`. One entry can bring in further inputs, by a condition. */
export function readInputs(field: Field, entries: ReadonlyMap<string, Entry> = new Map()): Form {
  const left = new Map(entries)
  for (let draft: Draft | undefined; ; ) {
    const root = readForm(field, draft, field.title ?? 'Answer')
    const layout = layOut(root)
    const next = layout.inputs?.find(({ id }) => left.has(id))
    if (!next) return { ...layout, value: root.value, problems: formProblems(root) }
    draft = next.put(left.get(next.id) ?? {})
    left.delete(next.id)
  }
}

/** Slack shows an error only under an input, so one about the whole form goes under the first. */
export function placeProblems(
  inputs: Input[],
  problems: { pointer: string; message: string }[],
): Record<string, string> {
  const errors: Record<string, string> = {}
  for (const { pointer, message } of problems) {
    const own = inputs.find(({ path }) => `${pointer}/`.startsWith(`${toPointer(path)}/`))
    const input = own ?? inputs[0]
    if (input) errors[input.id] ??= revealHidden(own || !pointer ? message : `${pointer.slice(1)}: ${message}`)
  }
  return errors
}
