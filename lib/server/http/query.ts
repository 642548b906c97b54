import { NOT_A_CURSOR } from '../../contract/common.ts'
import { type Issue, invalid, invalidField, parseInput } from '../../contract/errors.ts'
import { isJsonObject } from '../../contract/json.ts'
import type { Operation } from '../../contract/operation.ts'
import { sha256 } from '../../core/proof/digest.ts'
import { requireStorable } from '../../core/storable.ts'

type Query = Record<string, unknown>

/** Unknown and repeated parameters are refused, since ignoring a filter would silently return the wrong rows. */
function nameProblems({ query }: Operation, given: Record<string, string[]>): Issue[] {
  const known = Object.keys(query?.shape ?? {})
  return Object.entries(given).flatMap(([name, values]) => {
    if (known.includes(name))
      return new Set(values).size > 1 ? [{ path: [name], message: 'Given more than once. Send one value.' }] : []
    const mend = known.length > 0 ? `Use one of: ${known.join(', ')}.` : 'This route takes none.'
    return [{ path: [name], message: `Unknown query parameter. ${mend}` }]
  })
}

/** A cursor ends with a hash of its list and order, so that one from another list is refused. */
function marked(place: string, { path }: Operation, params: Record<string, string>, query: Query): string {
  return `${place}~${sha256(JSON.stringify([path, params, query.order, place])).slice(0, 8)}`
}

/** The operation's query, with its cursor as the list itself made it. */
export function readQuery(
  operation: Operation,
  params: Record<string, string>,
  given: Record<string, string[]>,
): Query {
  const problems = nameProblems(operation, given)
  if (problems.length > 0) throw invalid(problems)
  if (!operation.query) return {}
  // `?status=` with nothing after it means no filter.
  const values = Object.entries(given).flatMap(([name, [value]]) => (value ? [[name, value]] : []))
  const query = parseInput(operation.query, requireStorable(Object.fromEntries(values)))
  if (typeof query.cursor !== 'string') return query
  const [place = ''] = query.cursor.split('~')
  if (query.cursor !== marked(place, operation, params, query)) throw invalidField('cursor', NOT_A_CURSOR)
  return { ...query, cursor: place }
}

export function markCursor(
  output: unknown,
  operation: Operation,
  params: Record<string, string>,
  query: Query,
): unknown {
  if (!isJsonObject(output) || typeof output.next_cursor !== 'string') return output
  return { ...output, next_cursor: marked(output.next_cursor, operation, params, query) }
}
