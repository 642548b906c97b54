import { LIMITS } from '../../contract/common.ts'
import { decimalOf, isWhole, type JsonNumber, toNumber } from '../../contract/json.ts'
import { KEEPS } from '../json-schema/number-keywords.ts'
import { excerpt, say } from '../json-schema/wording.ts'
import type { Bounds, Reading } from './types.ts'

const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2},\d{3}$/
const DECIMAL_COMMA = /^[+-]?\d*,\d+$/
/** Thousands set apart by one sign throughout, then perhaps a fraction after another. */
const GROUPED = /^([+-]?[1-9]\d{0,2}([ ,.'’_])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/

function plainDigits(text: string): string | undefined {
  if (PLAIN.test(text)) return text
  if (DECIMAL_COMMA.test(text)) return text.replace(',', '.')
  const [, whole, separator = '', fraction] = GROUPED.exec(text) ?? []
  return whole && `${whole.replaceAll(separator, '')}${fraction ? `.${fraction}` : ''}`
}

/** JSON has no plus sign, no zeros in front, and digits on both sides of a point. */
const asJson = (digits: string): string =>
  digits.replace(/^(?:\+|(-))?0*(\d*)/, (_, sign = '', whole) => sign + (whole || '0')).replace(/\.(?!\d)/, '')

/** Reads a number as people type and paste them. A lone point is always a decimal point; what could be either is refused. */
export function readNumber(typed: string): { value?: JsonNumber; problem?: string } {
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
  const digits = text.length <= LIMITS.numberDigits ? plainDigits(text) : undefined
  if (digits === undefined) return { problem: `"${excerpt(text)}" is not a number. Write it like 1234.5.` }
  const value = toNumber(asJson(digits))
  if (Math.abs(decimalOf(value).power) > LIMITS.numberDigits) return { problem: 'This number has too many digits.' }
  return { value: value === 0 ? 0 : value }
}

function broken(value: JsonNumber, bounds: Bounds): string | undefined {
  for (const name of ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'] as const) {
    const limit = bounds[name]
    if (limit !== undefined && !KEEPS[name](value, limit)) return say[name](limit)
  }
}

export function readNumberField(field: Bounds & { integer: boolean }, typed: string): Reading {
  const { value, problem } = readNumber(typed)
  if (value === undefined) return { problem }
  return { value, problem: field.integer && !isWhole(value) ? say.type(['integer']) : broken(value, field) }
}
