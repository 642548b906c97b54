import { parseJson, repeatedName } from '../../contract/json.ts'
import { jsonKey } from '../json-schema/json.ts'
import { say } from '../json-schema/wording.ts'
import { spend } from './budget.ts'
import { readDate, readMoment } from './moments.ts'
import { readNumberField } from './numbers.ts'
import type { Draft, Field, FieldOf, Option, Reading } from './types.ts'

function readText(field: FieldOf<'text'>, text: string): Reading {
  // JSON Schema counts code points, so an emoji is one character.
  const length = [...text].length
  if (length < field.minLength) return { value: text, problem: say.minLength(field.minLength) }
  return { value: text, problem: length > field.maxLength ? say.maxLength(field.maxLength) : undefined }
}

export function readJson(text: string): Reading {
  if (text.trim() === '') return {}
  try {
    const value: unknown = parseJson(text)
    const name = repeatedName(text)
    return name === undefined ? { value } : { problem: say.usedTwice(name) }
  } catch (error) {
    return { problem: `This is not valid JSON; text needs double quotes around it. ${(error as Error).message}.` }
  }
}

export function countProblem(field: { minItems: number; maxItems: number }, count: number): string | undefined {
  if (count < field.minItems) return say.minItems(field.minItems)
  return count > field.maxItems ? say.maxItems(field.maxItems) : undefined
}

/** The picked options, in the order of `picked`. */
function pickedOptions(options: Option[], picked: string[]): Option[] {
  spend(options.length / 8)
  const byKey = new Map(options.map((option) => [jsonKey(option.value), option]))
  return picked.flatMap((key) => byKey.get(key) ?? [])
}

/** Every option: those placed so far, and then the rest. */
export function ranking(options: Option[], picked: string[]): Option[] {
  return [...new Set([...pickedOptions(options, picked), ...options])]
}

const valuesOf = (options: Option[]): unknown[] => options.map(({ value }) => value)

/** The value of a field that holds no other fields. */
export function readLeaf(field: Field, draft: Draft): Reading {
  if (draft.kind === 'null') return { value: null }
  if (draft.kind === 'json') return readJson(draft.text)
  if (field.kind === 'date' && draft.kind === 'date') return readDate(field.picker, draft.text)
  if (field.kind === 'text' && draft.kind === 'text') return readText(field, draft.text)
  if (field.kind === 'number' && draft.kind === 'number') return readNumberField(field, draft.text)
  if (field.kind === 'moment' && draft.kind === 'moment') return readMoment(field, draft)
  if (field.kind === 'const' && draft.kind === 'choice') return { value: field.value }
  if (field.kind === 'confirm') return { value: true }
  if (field.kind === 'choice' && draft.kind === 'choice') {
    return { value: pickedOptions(field.options, [draft.picked])[0]?.value }
  }
  if (field.kind === 'multi-choice' && draft.kind === 'multi-choice') {
    const value = valuesOf(pickedOptions(field.options, draft.picked))
    return { value, problem: countProblem(field, value.length) }
  }
  if (field.kind === 'ranked' && draft.kind === 'ranked') {
    return { value: valuesOf(ranking(field.options, draft.picked)).slice(0, field.maxItems) }
  }
  return {}
}
