import type { JsonObject } from '../../contract/common.ts'
import { isJsonObject } from '../../contract/json.ts'
import { spend } from './budget.ts'
import { flatten, has, listAt, objectAt, type Parts } from './parts.ts'
import type { Source } from './source.ts'

/** `sure` parts apply. `unsure` ones may, which only the server can tell, so their fields are offered but not demanded. */
export type Applied = { sure: Parts; unsure: Parts }

const dependenciesOf = (part: JsonObject): [string, unknown][] =>
  ['dependencies', 'dependentSchemas', 'dependentRequired'].flatMap((keyword) =>
    Object.entries(objectAt(part, keyword)),
  )

/**
 * A union under a condition gets no selector of its own: the answers already given pick its branch.
 * Those answers are left out of the result, or the branch would narrow them and they could never be changed.
 */
function branchesStillOpen(source: Source, branches: unknown[], value: JsonObject, given: Set<string>): Parts[] {
  const picks = ([key, schema]: [string, unknown]): boolean =>
    given.has(key) && has(flatten(source, [schema]), 'const', 'enum')
  const entries = (part: JsonObject): [string, unknown][] => Object.entries(objectAt(part, 'properties'))
  const agrees = ([key, schema]: [string, unknown]): boolean =>
    !Object.hasOwn(value, key) || source.fits(schema, value[key]) !== false
  return branches
    .map((branch) => flatten(source, [branch]))
    .filter((parts) => parts.flatMap(entries).filter(picks).every(agrees))
    .map((parts) =>
      parts.map((part) => ({
        ...part,
        additionalProperties: undefined,
        properties: Object.fromEntries(entries(part).filter((entry) => !picks(entry))),
      })),
    )
}

/** Adds to an object's parts those that `if`/`then`/`else` and dependencies bring in for this value. */
export function applyConditions(source: Source, base: Parts, value: JsonObject): Applied {
  const sure = new Set(base)
  const unsure: Parts = []
  const given = new Set(base.flatMap((part) => Object.keys(objectAt(part, 'properties'))))
  const apply = (parts: Parts): void => parts.forEach((part) => void sure.add(part))

  // A set is iterated as it grows, so conditions inside conditions are reached too.
  let index = 0
  for (const part of sure) {
    spend(1)
    if (part.if !== undefined) {
      const holds = source.fits(part.if, value)
      if (holds === undefined) unsure.push(...flatten(source, [part.then, part.else]))
      else apply(flatten(source, [holds ? part.then : part.else]))
    }
    for (const [key, needs] of dependenciesOf(part)) {
      if (Object.hasOwn(value, key)) apply(isJsonObject(needs) ? flatten(source, [needs]) : [{ required: needs }])
    }
    if (index++ < base.length) continue
    const open = branchesStillOpen(source, [...listAt(part, 'oneOf'), ...listAt(part, 'anyOf')], value, given)
    if (open.length === 1) apply(open.flat())
    else unsure.push(...open.flat())
  }
  return { sure: [...sure], unsure }
}

export const isConditional = (parts: Parts): boolean =>
  has(parts, 'if', 'dependencies', 'dependentSchemas', 'dependentRequired')
