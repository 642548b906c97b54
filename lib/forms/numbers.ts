import { excerpt, say } from '../schema/wording.ts'
import type { Bounds, Reading } from './types.ts'

const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2},\d{3}$/
const DECIMAL_COMMA = /^[+-]?\d*,\d+$/
/** Thousands set apart by one sign throughout, then perhaps a fraction after another. */
const GROUPED = /^([+-]?[1-9]\d{0,2}([ ,.'’_])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/
const LONGEST = 400

function plainDigits(text: string): string | undefined {
  if (PLAIN.test(text)) return text
  if (DECIMAL_COMMA.test(text)) return text.replace(',', '.')
  const [, whole, separator = '', fraction] = GROUPED.exec(text) ?? []
  return whole && `${whole.replaceAll(separator, '')}${fraction ? `.${fraction}` : ''}`
}

/** Reads a number as people type and paste them. A lone point is always a decimal point; what could be either is refused. */
export function readNumber(typed: string): { value?: number; problem?: string } {
  // NFKC turns full-width digits and the narrow spaces of spreadsheets into plain ones, but would also make 2² into 22.
  const text = typed
    .replace(/[\s\uff01-\uff5e]/g, (sign) => sign.normalize('NFKC'))
    .replace('−', '-')
    .trim()
  if (text === '') return {}
  if (AMBIGUOUS.test(text)) {
    return {
      problem: `The comma in ${text} can be read two ways. Write ${text.replace(',', '')} or ${Number(text.replace(',', '.'))}.`,
    }
  }
  const digits = text.length <= LONGEST ? plainDigits(text) : undefined
  if (digits === undefined) return { problem: `"${excerpt(text)}" is not a number. Write it like 1234.5.` }
  const value = Number(digits)
  const rounded = /^[+-]?\d+$/.test(digits) && !Number.isSafeInteger(value) && String(value) !== digits
  if (rounded || !Number.isFinite(value)) return { problem: 'This number is too large to be sent exactly.' }
  return { value: value === 0 ? 0 : value }
}

function broken(value: number, { minimum, maximum, exclusiveMinimum, exclusiveMaximum }: Bounds): string | undefined {
  if (minimum !== undefined && value < minimum) return say.minimum(minimum)
  if (maximum !== undefined && value > maximum) return say.maximum(maximum)
  if (exclusiveMinimum !== undefined && value <= exclusiveMinimum) return say.exclusiveMinimum(exclusiveMinimum)
  if (exclusiveMaximum !== undefined && value >= exclusiveMaximum) return say.exclusiveMaximum(exclusiveMaximum)
}

export function readNumberField(field: Bounds & { integer: boolean }, typed: string): Reading {
  const { value, problem } = readNumber(typed)
  if (value === undefined) return { problem }
  return { value, problem: field.integer && !Number.isInteger(value) ? say.type(['integer']) : broken(value, field) }
}
