// JSON that keeps every number. Whatever holds a value from an agent or a person is read and written here.
import canonicalize from 'canonicalize'
import { compareNumber, isNumber, parse, splitNumber } from 'lossless-json'
import type { JsonObject } from './common.ts'

/** Set while `keepingDigits` runs. The mark is new each time, so no text can pose as a number. */
let writing: { spell: (number: ExactNumber) => string; mark?: string } | undefined

/** A number that a double would change, such as a 64-bit id, a long decimal or 1e400. */
export class ExactNumber {
  readonly text: string

  constructor(text: string) {
    if (!isNumber(text)) throw new SyntaxError(`${JSON.stringify(text)} is not a JSON number.`)
    this.text = text
  }

  /** Libraries that tell types by this tag then take it for no object. */
  get [Symbol.toStringTag](): string {
    return 'ExactNumber'
  }

  toString(): string {
    return this.text
  }

  /** Plain `JSON.stringify` gets the digits as text, since Node 20 has no `JSON.rawJSON`. */
  toJSON(): string {
    if (!writing) return this.text
    writing.mark ??= crypto.getRandomValues(new Uint32Array(4)).join('_')
    return writing.mark + writing.spell(this)
  }
}

export type JsonNumber = number | ExactNumber

export const isJsonNumber = (value: unknown): value is JsonNumber =>
  typeof value === 'number' || value instanceof ExactNumber

/** An object or an array. */
export const isContainer = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !(value instanceof ExactNumber)

export const isJsonObject = (value: unknown): value is JsonObject => isContainer(value) && !Array.isArray(value)

/** `value` if it is a JSON object, else an empty one. */
export const objectOf = (value: unknown): JsonObject => (isJsonObject(value) ? value : {})

/** Below 0 if `a` is less, 0 if they are equal. */
export const compareNumbers = (a: JsonNumber, b: JsonNumber): number =>
  typeof a === 'number' && typeof b === 'number' ? a - b : compareNumber(String(a), String(b))

/** The number as `digits × 10^power`, with no zeros at the end of `digits`. */
export function decimalOf(number: JsonNumber): { sign: string; digits: string; power: number } {
  const { sign, digits, exponent } = splitNumber(String(number))
  return { sign, digits, power: exponent + 1 - digits.length }
}

export const isWhole = (number: JsonNumber): boolean =>
  typeof number === 'number' ? Number.isInteger(number) : decimalOf(number).power >= 0

/** The double that is written with the same value as `text`, if there is one. */
function doubleOf(text: string): number | undefined {
  const double = Number(text)
  return Number.isFinite(double) && compareNumber(text, String(double)) === 0 ? double : undefined
}

/** The value of a JSON number's text. */
export function toNumber(text: string): JsonNumber {
  // A double would write so long an integer as 1e+21, which Python and Go no longer read as an integer.
  return (/^-?\d{22,}$/.test(text) ? undefined : doubleOf(text)) ?? new ExactNumber(text)
}

/** One spelling for each value: RFC 8785's where a double has that value, and otherwise all the digits. */
function canonicalNumber(number: ExactNumber): string {
  const double = doubleOf(number.text)
  if (double !== undefined) return String(double)
  const { sign, digits, power } = decimalOf(number)
  const point = digits.length + power
  if (power > 21 || point <= -6)
    return `${sign}${digits.replace(/^(.)(?=.)/, '$1.')}e${point > 0 ? '+' : ''}${point - 1}`
  if (power >= 0) return sign + digits + '0'.repeat(power)
  return point > 0
    ? `${sign}${digits.slice(0, point)}.${digits.slice(point)}`
    : `${sign}0.${'0'.repeat(-point)}${digits}`
}

/** A double holds any 15 digits with an exponent of two. This may also match inside a string, which only costs time. */
const LONG_NUMBER = /(?:^|[:,[])\s*(-?\d(?:[\d.]{15}|[\d.]{0,14}[eE][+-]?\d{3})[\d.eE+-]*)/g

/** Whether `JSON.parse` might change a number in `text`. */
export function mayHoldExact(text: string): boolean {
  if (text.search(LONG_NUMBER) === -1) return false
  for (const [, token = ''] of text.matchAll(LONG_NUMBER))
    if (isNumber(token) && toNumber(token) instanceof ExactNumber) return true
  return false
}

/** As `JSON.parse`, but a number that a double would change is an `ExactNumber`. */
// biome-ignore lint/suspicious/noExplicitAny: as JSON.parse
export function parseJson(text: string): any {
  const rounded: unknown = JSON.parse(text)
  if (!mayHoldExact(text)) return rounded
  return parse(text, null, { parseNumber: toNumber, onDuplicateKey: ({ newValue }) => newValue })
}

/** A name that one object in `text` has twice, with different values. Parsing keeps only the last. */
export function repeatedName(text: string): string | undefined {
  let name: string | undefined
  parse(text, null, {
    onDuplicateKey: ({ key }) => {
      name ??= key
    },
  })
  return name
}

/** Runs a writer of JSON that honours `toJSON`, and has each `ExactNumber` come out as a number. */
function keepingDigits(write: () => string, spell: (number: ExactNumber) => string): string {
  const outer = writing
  const own: typeof writing = { spell }
  writing = own
  try {
    const text = write()
    return own.mark ? text.replace(new RegExp(`"${own.mark}([^"]+)"`, 'g'), '$1') : text
  } finally {
    writing = outer
  }
}

/** As `JSON.stringify`, but an `ExactNumber` is written as the number that it is. */
export const stringifyJson = <Part>(
  value: unknown,
  replacer?: ((key: string, value: Part) => unknown) | null,
  indent?: number | string,
): string => keepingDigits(() => JSON.stringify(value, replacer ?? undefined, indent), String)

/** RFC 8785 JSON, but for the numbers that it would round. Equal values give the same text. */
export const canonicalJson = (value: unknown): string =>
  keepingDigits(() => canonicalize(value) ?? 'null', canonicalNumber)
