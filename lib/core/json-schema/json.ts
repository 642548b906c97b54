import { canonicalJson, isJsonNumber, isWhole } from '../../contract/json.ts'

export type Path = (string | number)[]
export type Problem = { path: Path; message: string }

/** Reads a key that an agent chose, so that `constructor` or `__proto__` is a name like any other. */
export function own<T>(object: Record<string, T> | undefined, key: string): T | undefined {
  return object && Object.hasOwn(object, key) ? object[key] : undefined
}

/** The same text for equal JSON values, whatever the order of their keys. */
export function jsonKey(value: unknown): string {
  return value === undefined ? '' : canonicalJson(value)
}

export function sameJson(a: unknown, b: unknown): boolean {
  return a === b || ((typeof a === 'object' || typeof b === 'object') && jsonKey(a) === jsonKey(b))
}

export function isOfType(value: unknown, types: string[]): boolean {
  if (isJsonNumber(value)) return types.includes('number') || (types.includes('integer') && isWhole(value))
  return types.includes(value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value)
}

export function toPointer(path: Path): string {
  return path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('')
}

export function fromPointer(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
}
