import type { Path, Problem } from '../json-schema/json.ts'
import { say } from '../json-schema/wording.ts'
import { spend, withinBudget } from './budget.ts'
import { isConsent } from './consent.ts'
import { JSON_FIELD } from './field-tree.ts'
import { countProblem, readLeaf } from './read-leaf.ts'
import { blankDraft, isFromDefault, shownDraft } from './shown-draft.ts'
import { UNSET } from './to-draft.ts'
import type { Draft, DraftOf, Field, FieldOf, Property, Reading, Row } from './types.ts'

type Place = {
  field: Field
  label: string
  path: Path
  required: boolean
  /** The draft of the whole form, with this place's draft replaced. */
  put: (draft: Draft) => Draft
  /** The row of a list or a map that this place is. */
  row?: Row
}

/** A field as it stands now: what it shows, what it would send, and the fields that are open inside it. */
export type FormNode = Place & Reading & { draft: Draft; untouched: boolean; children: FormNode[] }

type Contents = Reading & { children: FormNode[] }

type Opening = {
  /** How many more groups may open without being asked for. A schema that requires itself would otherwise never end. */
  left: number
  /** A field that is not drawn takes no default, and does not open. */
  isDrawn: (path: Path) => boolean
}

const MOST_OPENED = 200
const DEEPEST_OPENED = 12
const MOST_CONDITION_ROUNDS = 12

const replaced = (rows: Row[], row: Row, draft: Draft): Row[] =>
  rows.map((each) => (each.id === row.id ? { ...each, draft } : each))
const objectOf = (nodes: FormNode[]): object =>
  Object.fromEntries(nodes.filter(({ value }) => value !== undefined).map(({ path, value }) => [path.at(-1), value]))

function readRows(place: Place, field: FieldOf<'object'>, draft: DraftOf<'object'>, opening: Opening): FormNode[] {
  const extra = field.extra() ?? JSON_FIELD
  return draft.rows.map((row, index) => {
    const put = (next: Draft): Draft => place.put({ ...draft, rows: replaced(draft.rows, row, next) })
    const label = row.key || `Value ${index + 1}`
    return readNode(
      { field: extra, label, path: [...place.path, row.key ?? ''], required: true, put, row },
      row.draft,
      opening,
    )
  })
}

function checkKeys(named: FormNode[], rows: FormNode[]): FormNode[] {
  const taken = new Set(named.map(({ path }) => path.at(-1)))
  return rows.map((node) => {
    const key = node.row?.key
    if (key === undefined) return { ...node, problem: 'Give this entry a name, or remove it.' }
    if (taken.has(key)) return { ...node, problem: say.usedTwice(key) }
    taken.add(key)
    return node
  })
}

function readObject(place: Place, field: FieldOf<'object'>, draft: DraftOf<'object'>, opening: Opening): Contents {
  const drafts = new Map(draft.named)
  const rows = readRows(place, field, draft, opening)
  const read = new Map<string, FormNode>()
  const readProperty = ({ key, ...property }: Property): FormNode => {
    const known = read.get(key)
    if (known?.field === property.field && known.required === property.required) return known
    const put = (next: Draft): Draft => place.put({ ...draft, named: [...new Map(drafts).set(key, next)] })
    const node = readNode({ ...property, path: [...place.path, key], put }, drafts.get(key), opening)
    read.set(key, node)
    return node
  }

  // Conditions are judged on visible values alone, from the unconditional ones outwards, so nothing hidden has a say.
  let named = field.properties().map(readProperty)
  const always = new Set(read.keys())
  const entered = new Set(draft.rows.map(({ key }) => key))
  for (let round = 0; round < MOST_CONDITION_ROUNDS; round++) {
    const before = named
    const properties = field.properties(objectOf([...named, ...rows]))
    named = properties.filter(({ key }) => always.has(key) || !entered.has(key)).map(readProperty)
    if (named.length === before.length && named.every((node, index) => node === before[index])) break
  }
  const children = [...named, ...checkKeys(named, rows)]
  return { children, value: objectOf(children) }
}

function readList(place: Place, field: FieldOf<'list'>, draft: DraftOf<'list'>, opening: Opening): Contents {
  const [prefix, item = JSON_FIELD] = [field.prefix(), field.item()]
  const absent = prefix.slice(draft.rows.length).map((_, index) => ({ id: draft.rows.length + index, draft: UNSET }))
  const rows = [...draft.rows, ...absent]
  const nodes = rows.map((row, index) => {
    const put = (next: Draft): Draft => place.put({ ...draft, rows: replaced(rows, row, next) })
    const label = prefix[index]?.title ?? `${place.label} ${index + 1}`
    const required = index < field.minItems || index >= prefix.length
    return readNode(
      { field: prefix[index] ?? item, label, path: [...place.path, index], required, put, row },
      row.draft,
      opening,
    )
  })
  // The end of a tuple may be left off, but a list cannot have holes.
  const length = nodes.findLastIndex((node) => node.required || node.value !== undefined) + 1
  const children = nodes.map((node, index) =>
    index < length && node.value === undefined ? { ...node, problem: node.problem ?? say.required } : node,
  )
  const value = nodes.slice(0, length).map((node) => node.value ?? null)
  return { children, value, problem: countProblem(field, length) }
}

function readUnion(place: Place, field: FieldOf<'union'>, draft: DraftOf<'union'>, opening: Opening): Contents {
  const branch = field.branches()[draft.branch]
  if (!branch) return { children: [] }
  const put = (next: Draft): Draft => place.put({ ...draft, draft: next })
  const isTyped = blankDraft(branch.field).kind === 'unset'
  const child = readNode(
    { ...place, field: branch.field, required: place.required || !isTyped, put },
    draft.draft,
    opening,
  )
  // The selector already shows a fixed value and a tag.
  if (child.field.kind === 'const') return { children: [], value: child.value }
  const children = child.children.filter(({ path, draft }) => path.at(-1) !== branch.tag || draft.kind !== 'choice')
  return { children: [{ ...child, children }], value: child.value }
}

/** A union of typed values starts on its first branch, since an empty box is still no answer. */
function startsOpen(field: Field): boolean {
  return field.kind === 'union' && ['text', 'number'].includes(field.branches()[0]?.field.kind ?? '')
}

function contentsOf(place: Place, draft: Draft, opening: Opening): Contents {
  const { field } = place
  if (field.kind === 'object' && draft.kind === 'object') return readObject(place, field, draft, opening)
  if (field.kind === 'list' && draft.kind === 'list') return readList(place, field, draft, opening)
  if (field.kind === 'union' && draft.kind === 'union') return readUnion(place, field, draft, opening)
  return { children: [], ...readLeaf(field, draft) }
}

function readNode(place: Place, given: Draft | undefined, opening: Opening): FormNode {
  spend(2)
  const mayOpen = opening.left > 0 && place.path.length < DEEPEST_OPENED
  let draft = shownDraft(place.field, given, place.required, mayOpen)
  if (draft !== given && !opening.isDrawn(place.path)) draft = UNSET
  if (draft !== given && (draft.kind === 'object' || draft.kind === 'list')) opening.left--
  if (startsOpen(place.field) && draft.kind === 'unset') draft = { kind: 'union', branch: 0, draft: UNSET }
  const contents = contentsOf(place, draft, opening)
  const isMissing = place.required && contents.value === undefined && contents.children.length === 0
  const missing = place.field.kind === 'const' && place.field.value === true ? say.needsYes : say.required
  const problem = contents.problem ?? (isMissing ? missing : undefined)
  return { ...place, draft, untouched: draft !== given, ...contents, problem }
}

/** Lays a draft over a field tree. The root's `value` is the answer: what is entered or shown as a default, and no more. */
export function readForm(
  field: Field,
  draft: Draft | undefined,
  label: string,
  isDrawn: Opening['isDrawn'] = () => true,
): FormNode {
  const read = (root: Field): FormNode =>
    readNode({ field: root, label, path: [], required: true, put: (next) => next }, draft, {
      left: MOST_OPENED,
      isDrawn,
    })
  return withinBudget(() => read(field)) ?? read(JSON_FIELD)
}

/** The draft after another branch is picked. Entries carry over to fields of the same name, where they can be seen. */
export function pickBranch(node: FormNode, index: number): Draft {
  const branch = node.field.kind === 'union' ? node.field.branches()[index] : undefined
  if (branch?.field.kind !== 'object') return { kind: 'union', branch: index }
  const before = node.children[0]?.draft
  const named = new Map(before?.kind === 'object' ? before.named.filter(([, draft]) => draft.kind !== 'unset') : [])
  for (const { key, field } of branch.field.properties()) if (isConsent(field)) named.delete(key)
  // The tag is what was just picked, so it is sent even where the schema leaves it optional.
  const tag = branch.field.properties().find(({ key }) => key === branch.tag)
  if (tag) named.set(tag.key, blankDraft(tag.field))
  const fromDefault = isFromDefault(node.draft) || undefined
  return { kind: 'union', branch: index, fromDefault, draft: { kind: 'object', named: [...named], rows: [] } }
}

/** The draft of a group that the person has just added. */
export function openedDraft(field: Field): Draft {
  return withinBudget(() => blankDraft(field)) ?? { kind: 'json', text: '' }
}

/** Every node, in the order in which the form shows them. */
export function allNodes(node: FormNode): FormNode[] {
  return [node, ...node.children.flatMap(allNodes)]
}

/** What the form can tell is wrong. Patterns, formats and rules across fields are the server's to check. */
export function formProblems(root: FormNode): Problem[] {
  return allNodes(root).flatMap(({ path, problem }) => (problem ? { path, message: problem } : []))
}
