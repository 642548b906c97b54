import { isIPv6 } from 'node:net'
import { draft2020, type JsonError, type JsonSchemaValidatorParams } from 'json-schema-library'
import { addFormats } from 'json-schema-library/formats'
import { fail, type Overrides, patternKeywords } from './compile.ts'
import { own } from './json.ts'
import { toRegExp } from './patterns.ts'

const withFormats = { ...draft2020 }
addFormats([withFormats])

const MAY_BE_EMPTY = new Set(['uri-reference', 'iri-reference', 'uri-template', 'json-pointer', 'regex'])

function fitsFormat(format: string, text: string, params: JsonSchemaValidatorParams): boolean {
  const check = own(withFormats.formats, format)
  if (!check) return true
  // The library passes an empty string as any format, and refuses IPv6 addresses that begin with a zero.
  if (text === '') return MAY_BE_EMPTY.has(format)
  return format === 'ipv6' ? isIPv6(text) : check(params) === undefined
}

function validateFormat(params: JsonSchemaValidatorParams): JsonError | undefined {
  const { data, node } = params
  if (typeof data === 'string' && !fitsFormat(node.schema.format, data, params)) return fail(params, 'format-error')
}

/** The keywords that run regular expressions. Use them only under a time limit. */
export const TEXT_KEYWORDS: Overrides = {
  format: { validate: validateFormat },
  ...patternKeywords(toRegExp),
}
