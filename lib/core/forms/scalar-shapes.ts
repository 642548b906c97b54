import { bound, has, limit, type Parts, textsAt, widgetOf } from './parts.ts'
import type { MomentStyle, Picker, Shape } from './types.ts'

const LONG_TEXT = 200

/** Reads zod's date patterns as text, since they cannot be run: an offset needs a sign, and `\.\d{3}` fixes digits. */
function momentStyle(patterns: string[]): MomentStyle {
  const digits = patterns.map((pattern) => /\\\.\\d\{(\d)\}/.exec(pattern)?.[1]).find(Boolean)
  return {
    utcOnly: patterns.some((pattern) => pattern.includes('Z') && !/\[\\?[+-]\\?[+-]\]|\\\+/.test(pattern)),
    fractionDigits: Number(digits ?? 0),
  }
}

const ZOD_DAY = String.raw`^(?:(?:\d\d[2468][048]|`
const ZOD_CLOCK = String.raw`(?:[01]\d|2[0-3]):[0-5]\d`
const ZOD_CLOCKS = [ZOD_CLOCK, String.raw`${ZOD_CLOCK}(?::[0-5]\d(?:\.\d+)?)?`]

/** No `format` names a time without a zone, so zod sends only a pattern. These are the ones that take `HH:MM`. */
function localPicker(pattern: string): Picker | undefined {
  if (ZOD_CLOCKS.some((clock) => pattern === `^${clock}$`)) return 'time'
  const isLocal = pattern.startsWith(ZOD_DAY) && ZOD_CLOCKS.some((clock) => pattern.endsWith(`|${clock})$`))
  return isLocal ? 'datetime-local' : undefined
}

/** Whether a format's values are never empty and hold no spaces. */
export const isOneWord = (format: string = ''): boolean =>
  /^(email|uri|url|uuid|duration|hostname|ipv[46])$/.test(format)

export function stringShape(parts: Parts): Shape {
  const [format] = textsAt(parts, 'format')
  if (format === 'date') return { kind: 'date', picker: 'date' }
  if (format === 'date-time' || format === 'time') {
    return { kind: 'moment', format, ...momentStyle(textsAt(parts, 'pattern')) }
  }
  const picker = textsAt(parts, 'pattern').map(localPicker).find(Boolean)
  if (picker) return { kind: 'date', picker }
  const minLength = limit(parts, 'minLength') ?? 0
  const maxLength = limit(parts, 'maxLength')
  const isProse = !has(parts, 'format', 'pattern') && (has(parts, 'contentMediaType') || (maxLength ?? 0) > LONG_TEXT)
  return {
    kind: 'text',
    format,
    multiline: isProse || widgetOf(parts) === 'textarea' || format === 'textarea',
    minLength,
    maxLength: maxLength ?? Number.POSITIVE_INFINITY,
    allowsEmpty: minLength === 0 && !isOneWord(format),
  }
}

export function numberShape(parts: Parts, integer: boolean): Shape {
  return {
    kind: 'number',
    integer,
    minimum: bound(parts, 'minimum'),
    maximum: bound(parts, 'maximum'),
    exclusiveMinimum: bound(parts, 'exclusiveMinimum'),
    exclusiveMaximum: bound(parts, 'exclusiveMaximum'),
  }
}
