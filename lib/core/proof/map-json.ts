import { isContainer } from '../../contract/json.ts'

type Change = (item: unknown, key: string, parent: object | null) => unknown

/** Copies a JSON value. `change` sees each part from the outside in; what it replaces is not entered. */
export function mapJson(root: unknown, change: Change, rename: (key: string) => string = (key) => key): unknown {
  function visit(item: unknown, key: string, parent: object | null): unknown {
    const changed = change(item, key, parent)
    if (changed !== item || !isContainer(item) || item instanceof Date) return changed
    if (Array.isArray(item)) return item.map((each, index) => visit(each, String(index), item))
    return Object.fromEntries(Object.entries(item).map(([name, each]) => [rename(name), visit(each, name, item)]))
  }
  return visit(root, '', null)
}
