import { stringifyJson } from '../../contract/json.ts'
import { isOfType, jsonKey } from '../json-schema/json.ts'
import { spend } from './budget.ts'
import { declaredTypes, listAt, type Parts } from './parts.ts'
import type { Option } from './types.ts'

export const YES_NO: Option[] = [
  { value: true, label: 'Yes' },
  { value: false, label: 'No' },
]

export function valueLabel(value: unknown): string {
  if (value === null) return 'None'
  return typeof value === 'string' && value.trim() !== '' ? value : stringifyJson(value)
}

export const constLabel = (value: unknown): string =>
  YES_NO.find((option) => option.value === value)?.label ?? valueLabel(value)

export function repeated(labels: string[]): Set<string> {
  const seen = new Set<string>()
  return new Set(labels.filter((label) => seen.has(label) || !seen.add(label)))
}

/** Each value once, and no two that look alike: `10` and `"10"` are different answers. */
export function distinct(options: Option[]): Option[] {
  spend(options.length)
  const byValue = new Map<string, Option>()
  for (const option of options) {
    const key = jsonKey(option.value)
    if (!byValue.has(key)) byValue.set(key, option)
  }
  const alike = repeated([...byValue.values()].map(({ label }) => label))
  return [...byValue].map(([key, option]) => {
    if (!alike.has(option.label)) return option
    return { ...option, label: option.label === valueLabel(option.value) ? key : `${option.label} (${key})` }
  })
}

/** The values that `const` and `enum` leave, or undefined when the parts have neither. */
export function fixedOptions(parts: Parts): Option[] | undefined {
  const [first, ...others] = parts.flatMap((part) => {
    if (part.const !== undefined) return { part, values: [part.const] }
    return Array.isArray(part.enum) ? { part, values: part.enum } : []
  })
  if (!first) return undefined
  const types = declaredTypes(parts)
  const names = listAt(first.part, 'enumNames')
  const allowed = others.map(({ values }) => new Set(values.map(jsonKey)))
  spend(first.values.length * allowed.length)
  return distinct(
    first.values
      .map((value, index) => ({ value, label: typeof names[index] === 'string' ? names[index] : valueLabel(value) }))
      .filter(({ value }) => (!types || isOfType(value, types)) && allowed.every((keys) => keys.has(jsonKey(value)))),
  )
}
