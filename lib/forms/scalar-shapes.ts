import { has, limit, type Parts, textsAt, widgetOf } from './parts.ts'
import type { MomentStyle, Shape } from './types.ts'

const LONG_TEXT = 200

/** Reads zod's date patterns as text, since they cannot be run: an offset needs a sign, and `\.\d{3}` fixes digits. */
function momentStyle(patterns: string[]): MomentStyle {
  const digits = patterns.map((pattern) => /\\\.\\d\{(\d)\}/.exec(pattern)?.[1]).find(Boolean)
  return {
    utcOnly: patterns.some((pattern) => pattern.includes('Z') && !/\[\\?[+-]\\?[+-]\]|\\\+/.test(pattern)),
    fractionDigits: Number(digits ?? 0),
  }
}

export function stringShape(parts: Parts): Shape {
  const [format] = textsAt(parts, 'format')
  if (format === 'date') return { kind: 'date' }
  if (format === 'date-time' || format === 'time') {
    return { kind: 'moment', format, ...momentStyle(textsAt(parts, 'pattern')) }
  }
  const minLength = limit(parts, 'minLength') ?? 0
  const maxLength = limit(parts, 'maxLength')
  const isProse = !has(parts, 'format', 'pattern') && (has(parts, 'contentMediaType') || (maxLength ?? 0) > LONG_TEXT)
  return {
    kind: 'text',
    format,
    multiline: isProse || widgetOf(parts) === 'textarea' || format === 'textarea',
    minLength,
    maxLength: maxLength ?? Number.POSITIVE_INFINITY,
    allowsEmpty: minLength === 0 && !/^(email|uri|url|uuid|duration|hostname|ipv[46])$/.test(format ?? ''),
  }
}

export function numberShape(parts: Parts, integer: boolean): Shape {
  return {
    kind: 'number',
    integer,
    minimum: limit(parts, 'minimum'),
    maximum: limit(parts, 'maximum'),
    exclusiveMinimum: limit(parts, 'exclusiveMinimum'),
    exclusiveMaximum: limit(parts, 'exclusiveMaximum'),
  }
}
