import type { JsonSchema } from '../../contract/common.ts'
import { stringifyJson } from '../../contract/json.ts'
import type { FieldError } from '../../contract/problem.ts'
import { fieldTree } from '../../core/forms/field-tree.ts'
import { rewordPatternProblem } from '../../core/forms/pattern-words.ts'
import { allNodes, type FormNode, formProblems, openedDraft, pickBranch, readForm } from '../../core/forms/read-form.ts'
import { readJson } from '../../core/forms/read-leaf.ts'
import { isFromDefault } from '../../core/forms/shown-draft.ts'
import { toDraft } from '../../core/forms/to-draft.ts'
import type { Draft, Field, FieldOf, Row } from '../../core/forms/types.ts'
import { toPointer } from '../../core/json-schema/json.ts'
import { say } from '../../core/json-schema/wording.ts'
import { askLeaf, noValueChoices, pickDraft } from './leaves.ts'
import { type Choice, type Prompts, tell, warn } from './prompts.ts'

/** Every entry can change which fields there are, so a field is found afresh each time that it is needed. */
type FieldRef = { title: string; find: () => FormNode | undefined }

const identity = ({ path, row }: FormNode): string => `${row?.id} ${toPointer(path)}`
const rowsOf = ({ draft }: FormNode): Row[] => ('rows' in draft ? draft.rows : [])
const holdsSecret = (node: FormNode): boolean =>
  allNodes(node).some(({ field }) => field.kind === 'text' && field.format === 'password')

/** The values that come from the schema, and not from the person. */
function filledIn(node: FormNode, inDefault: boolean = false): FormNode[] {
  if (node.children.length > 0)
    return node.children.flatMap((child) => filledIn(child, inDefault || isFromDefault(node.draft)))
  const isLeaf = !('rows' in node.draft) && node.field.kind !== 'confirm'
  return isLeaf && node.value !== undefined && (inDefault || node.untouched) ? [node] : []
}

function childRef(parent: FieldRef, child: FormNode): FieldRef {
  const above = parent.find()
  const isTop = above?.path.length === 0 && child.path.length > 0
  const standsAlone = isTop || above?.field.kind === 'list'
  const title =
    above?.field.kind === 'union' ? parent.title : standsAlone ? child.label : `${parent.title} › ${child.label}`
  return { title, find: () => parent.find()?.children.find((each) => identity(each) === identity(child)) }
}

/** The deepest field at or around `pointer`. */
function refAt(ref: FieldRef, pointer: string): FieldRef {
  const node = ref.find()
  if (!node || toPointer(node.path) === pointer) return ref
  const child = node.children.find(({ path }) => `${pointer}/`.startsWith(`${toPointer(path)}/`))
  return child ? refAt(childRef(ref, child), pointer) : ref
}

/** A schema as a sequence of prompts. It reads the same field tree and drafts as the browser's form. */
export class Form {
  readonly #prompts: Prompts
  readonly #field: Field
  readonly #top: FieldRef
  readonly #seen = new Set<string>()
  #root: FormNode

  constructor(prompts: Prompts, schema: JsonSchema, label: string, initial?: unknown) {
    this.#prompts = prompts
    this.#field = fieldTree(schema)
    const title = this.#field.title ?? label
    this.#root = readForm(this.#field, initial === undefined ? undefined : toDraft(this.#field, initial), title)
    this.#top = { title, find: () => this.#root }
  }

  get value(): unknown {
    return this.#root.value ?? null
  }

  /** Asks for every field, starting from what it holds. */
  async fill(): Promise<void> {
    await this.#ask(this.#top)
    await this.settle()
  }

  /** The whole value at once, for what prompts make slow or cannot say. */
  async fillAsJson(): Promise<void> {
    const text = await this.#prompts.type(`${this.#top.title} (JSON)`, {
      initial: stringifyJson(this.value, null, 2),
      problem: (typed) => (typed.trim() ? readJson(typed).problem : say.required),
    })
    this.#put(this.#root, toDraft(this.#field, readJson(text).value))
    await this.settle()
  }

  /** Asks again for each field under `prefix` that the server refused. False if it refused none of them. */
  async mend(errors: FieldError[], prefix: string): Promise<boolean> {
    const own = errors.filter(({ pointer }) => `${pointer}/`.startsWith(`${prefix}/`))
    for (const [index, { pointer }] of own.entries()) {
      if (own.findIndex((error) => error.pointer === pointer) < index) continue
      const messages = own.filter((error) => error.pointer === pointer).map(({ message }) => message)
      await this.#askAgain(pointer.slice(prefix.length), messages.join(' '))
    }
    await this.settle()
    return own.length > 0
  }

  /** Asks until nothing is wrong, and nothing that the form filled in is left unseen. */
  async settle(): Promise<void> {
    for (;;) {
      const [problem] = formProblems(this.#root)
      const unseen = filledIn(this.#root).find((node) => !this.#seen.has(identity(node)))
      if (problem) await this.#askAgain(toPointer(problem.path), problem.message)
      else if (!unseen) return
      else {
        await this.#ask(refAt(this.#top, toPointer(unseen.path)))
        this.#seen.add(identity(unseen))
      }
    }
  }

  #askAgain(pointer: string, message: string): Promise<void> {
    const ref = refAt(this.#top, pointer)
    const words = rewordPatternProblem(message, ref.find()?.field ?? {})
    warn(`${ref.title}: ${words.replaceAll('\n', ' ')}`)
    return this.#ask(ref)
  }

  #put(node: FormNode, draft: Draft): void {
    this.#root = readForm(this.#field, node.put(draft), this.#top.title)
  }

  async #ask(ref: FieldRef): Promise<void> {
    const node = ref.find()
    if (!node) return
    const { field, draft } = node
    if (field.description) tell(field.description)
    if (draft.kind !== 'json' && field.kind === 'union') return this.#askUnion(ref, node, field)
    if (draft.kind !== 'json' && (field.kind === 'object' || field.kind === 'list')) return this.#askGroup(ref, node)
    this.#put(node, await askLeaf(this.#prompts, ref.title, node))
    this.#seen.add(identity(node))
  }

  async #askUnion(ref: FieldRef, node: FormNode, field: FieldOf<'union'>): Promise<void> {
    const { draft } = node
    const choices = field.branches().map(({ label, description }, index) => ({
      label,
      hint: description,
      value: draft.kind === 'union' && draft.branch === index ? draft : pickBranch(node, index),
    }))
    this.#put(node, await pickDraft(this.#prompts, ref.title, node, choices))
    const child = ref.find()?.children[0]
    if (child) await this.#ask(childRef(ref, child))
    else this.#seen.add(identity(node))
  }

  async #askGroup(ref: FieldRef, node: FormNode): Promise<void> {
    const { field, draft } = node
    const isOpen = draft.kind === field.kind
    if (!isOpen || noValueChoices(node).length > 0) {
      const open = { value: isOpen ? draft : openedDraft(field), label: 'Fill in' }
      const picked = await pickDraft(this.#prompts, ref.title, node, [open])
      this.#put(node, picked)
      if (picked !== open.value) return
    }
    const grows = field.kind === 'list' ? field.item() : field.kind === 'object' && field.extra()
    const fixed = field.kind === 'list' ? field.prefix().length : 0
    // Rows that already hold something are changed from the menu, so a long list is not asked for again.
    const isDue = (child: FormNode): boolean =>
      !child.row ||
      child.row.draft === undefined ||
      child.problem !== undefined ||
      (isFromDefault(draft) && !this.#seen.has(identity(child))) ||
      (fixed > 0 && Number(child.path.at(-1)) < fixed)
    const asked = new Set<string>()
    for (;;) {
      const child = ref.find()?.children.find((each) => !asked.has(identity(each)) && isDue(each))
      if (!child) break
      asked.add(identity(child))
      await this.#ask(childRef(ref, child))
    }
    const now = ref.find()
    if (now && (grows || now.problem || rowsOf(now).length > fixed)) await this.#askRows(ref, Boolean(grows), fixed)
  }

  async #askRows(ref: FieldRef, grows: boolean, fixed: number): Promise<void> {
    for (let node = ref.find(); node; node = ref.find()) {
      const group = node
      const rows = group.children.filter(({ row }) => row).slice(fixed)
      const isFull = group.field.kind === 'list' && group.children.length >= group.field.maxItems
      const actions: Choice<(() => unknown) | null>[] = [
        { label: 'Done', value: null },
        ...(grows && !isFull ? [{ label: 'Add an entry', value: () => this.#addRow(ref, group) }] : []),
        ...rows.flatMap((child) => [
          {
            label: `Change ${child.label}`,
            hint: holdsSecret(child) ? undefined : stringifyJson(child.value),
            value: () => this.#ask(childRef(ref, child)),
          },
          {
            label: `Remove ${child.label}`,
            value: () =>
              this.#putRows(
                group,
                rowsOf(group).filter(({ id }) => id !== child.row?.id),
              ),
          },
        ]),
      ]
      const action = await this.#prompts.pick(ref.title, actions)
      if (!action) return
      await action()
    }
  }

  #putRows(node: FormNode, rows: Row[]): void {
    if ('rows' in node.draft) this.#put(node, { ...node.draft, rows })
  }

  async #addRow(ref: FieldRef, node: FormNode): Promise<void> {
    const problem = (name: string): string | undefined => {
      if (node.children.some(({ path }) => path.at(-1) === name)) return 'There is already an entry of that name.'
      return name ? undefined : say.required
    }
    const key = node.field.kind === 'object' ? await this.#prompts.type('Name of the entry', { problem }) : undefined
    const id = Math.max(-1, ...rowsOf(node).map((row) => row.id)) + 1
    this.#putRows(node, [...rowsOf(node), { id, key }])
    const added = ref.find()?.children.find(({ row }) => row?.id === id)
    if (added) await this.#ask(childRef(ref, added))
  }
}
