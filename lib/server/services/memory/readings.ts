import type { JsonSchema } from '../../../contract/common.ts'
import { isJsonObject, parseJson, stringifyJson } from '../../../contract/json.ts'
import { fold } from './record.ts'

interface Choice {
  value: unknown
  label?: unknown
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

function choicesOf(schema: unknown): Choice[] {
  if (!isJsonObject(schema)) return []
  if ('const' in schema) return [{ value: schema.const, label: schema.title }]
  const named = listOf(schema.enum).map((value, index) => ({ value, label: listOf(schema.enumNames)[index] }))
  return [...named, ...[...listOf(schema.anyOf), ...listOf(schema.oneOf)].flatMap(choicesOf)]
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : stringifyJson(value))

function asJson(text: string): unknown[] {
  const word = fold(text)
  if (['yes', 'true', 'no', 'false'].includes(word)) return [word === 'yes' || word === 'true']
  try {
    return [parseJson(text)]
  } catch {
    return []
  }
}

/**
 * What a person may have meant by a kept value, the most literal first. The Memory page has no form to fill, so they
 * write an option's label, or a number as text. Words that name two different options mean neither.
 */
export function readingsOf(kept: unknown, schema: JsonSchema): unknown[] {
  if (kept === null || Array.isArray(kept) || isJsonObject(kept)) return [kept]
  const text = textOf(kept)
  const named = choicesOf(schema).filter(({ value, label }) =>
    [value, label].some((each) => each !== undefined && fold(textOf(each)) === fold(text)),
  )
  if (new Set(named.map(({ value }) => stringifyJson(value))).size > 1) return [kept]
  return [kept, ...named.map(({ value }) => value), ...(typeof kept === 'string' ? asJson(kept) : [text])]
}
