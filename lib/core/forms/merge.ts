import { isJsonObject, stringifyJson } from '../../contract/json.ts'

export const isSame = (a: unknown, b: unknown): boolean => stringifyJson(a) === stringifyJson(b)
const has = (list: unknown[], item: unknown): boolean => list.some((each) => isSame(each, item))

/**
 * Two edits of `base` as one. Where both changed a field they clash: a list then takes what each added and loses what
 * each removed, and anything else stays as `mine` has it.
 */
export function mergeEdits<T>(base: T, mine: T, theirs: T): { merged: T; clash: boolean } {
  if (isSame(mine, base)) return { merged: theirs, clash: false }
  if (isSame(theirs, base) || isSame(theirs, mine)) return { merged: mine, clash: false }
  if (isJsonObject(base) && isJsonObject(mine) && isJsonObject(theirs)) {
    const fields = Object.keys(mine).map((name) => ({ name, ...mergeEdits(base[name], mine[name], theirs[name]) }))
    const merged = Object.fromEntries(fields.map(({ name, merged }) => [name, merged])) as T
    return { merged, clash: fields.some(({ clash }) => clash) }
  }
  if (!Array.isArray(base) || !Array.isArray(mine) || !Array.isArray(theirs)) return { merged: mine, clash: true }
  const kept = mine.filter((item) => has(theirs, item) || !has(base, item))
  const added = theirs.filter((item) => !has(base, item) && !has(mine, item))
  return { merged: [...kept, ...added] as T, clash: true }
}

/** The fields of `now` that differ from those of `before`. */
export const changedFields = <T extends object>(before: T, now: T): Partial<T> =>
  Object.fromEntries(
    Object.entries(now).filter(([name, value]) => !isSame(value, before[name as keyof T])),
  ) as Partial<T>
