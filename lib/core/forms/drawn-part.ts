import { type Path, type Problem, toPointer } from '../json-schema/json.ts'
import { allNodes, type FormNode, formProblems, readForm } from './read-form.ts'
import { isFromDefault } from './shown-draft.ts'
import type { Draft } from './types.ts'

export const MOST_OPTIONS_DRAWN = 200
const PLACES_PER_FIELD = 5

/** About how many fields' worth of drawing a node is. */
function weightOf({ field }: FormNode): number {
  if (field.kind === 'ranked') return 1 + field.options.length / 2
  const count = 'options' in field ? field.options.length : field.kind === 'union' ? field.branches().length : 0
  return 1 + Math.min(count, MOST_OPTIONS_DRAWN) / 10
}

/** The first nodes of a form, up to about `size` fields. */
function firstNodes(nodes: FormNode[], size: number): Set<FormNode> {
  const first = new Set<FormNode>()
  let left = size
  for (const node of nodes) {
    if (left <= 0) break
    first.add(node)
    left -= weightOf(node)
  }
  return first
}

/** A group's default is one value. Sending it cut short would be as wrong as sending its end unseen. */
function unseenRests(node: FormNode, isDrawn: (path: Path) => boolean): Problem[] {
  if (!isFromDefault(node.draft)) return node.children.flatMap((child) => unseenRests(child, isDrawn))
  const unseen = allNodes(node).find(({ path, value }) => value !== undefined && !isDrawn(path))
  return unseen ? [{ path: unseen.path, message: 'This is filled in by default. Show it before you send.' }] : []
}

/** The order is the answer, so each place that is sent must have been on the page. */
function unseenPlaces(nodes: FormNode[], places: number): Problem[] {
  return nodes
    .filter(
      ({ field, draft, value }) =>
        field.kind === draft.kind && field.kind === 'ranked' && (value as unknown[]).length > places,
    )
    .map(({ path }) => ({ path, message: 'The whole order is sent. Show the rest of it before you send.' }))
}

export type DrawnPart = {
  shown: Set<FormNode>
  /** How many places of a ranking are drawn. */
  places: number
  /** What the person gave, and the defaults of the fields that are shown. */
  value: unknown
  /** What keeps that from being sent. */
  problems: Problem[]
}

/** A very large form is drawn about `size` fields at a time. `root` is the whole form, as read from `draft`. */
export function drawnPart(root: FormNode, draft: Draft | undefined, size: number): DrawnPart {
  const nodes = allNodes(root)
  const shown = firstNodes(nodes, size)
  const places = size * PLACES_PER_FIELD
  const unranked = unseenPlaces([...shown], places)
  if (shown.size === nodes.length)
    return { shown, places, value: root.value, problems: [...formProblems(root), ...unranked] }
  const pointers = new Set([...shown].map(({ path }) => toPointer(path)))
  const isDrawn = (path: Path): boolean => pointers.has(toPointer(path))
  const seen = readForm(root.field, draft, root.label, isDrawn)
  return {
    shown,
    places,
    value: seen.value,
    problems: [...formProblems(seen), ...unranked, ...unseenRests(seen, isDrawn)],
  }
}
