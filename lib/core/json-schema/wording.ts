// The sentences for a value that does not fit, shared by the server and the form so that both say the same.

import { type JsonNumber, stringifyJson } from '../../contract/json.ts'
import { shorten } from '../wording/clip.ts'
import { plural } from '../wording/grammar.ts'

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  object: 'an object',
  array: 'a list',
  null: 'null',
}

const FORMAT_NAMES: Record<string, string> = {
  date: 'a date, such as 2030-01-31',
  time: 'a time with a zone, such as 09:30:00Z',
  'date-time': 'a date and time with a zone, such as 2030-01-31T09:30:00Z',
  duration: 'an ISO 8601 duration, such as PT30M for 30 minutes',
  email: 'an email address, such as name@example.com',
  uri: 'a full address, such as https://example.com',
  url: 'a full address, such as https://example.com',
  uuid: 'a UUID, such as 3f2b8c1e-7a4d-4e6f-9b1a-0c5d2e8f7a61',
  hostname: 'a host name, such as example.com',
  ipv4: 'an IPv4 address, such as 192.0.2.1',
  ipv6: 'an IPv6 address, such as 2001:db8::1',
  regex: 'a regular expression',
}

const MOST_LISTED = 8
const LONGEST_QUOTE = 80

export const excerpt = (text: string): string => shorten(text, LONGEST_QUOTE + 1)

function either(words: string[]): string {
  const all = [...new Set(words)]
  const listed =
    all.length > MOST_LISTED ? [...all.slice(0, MOST_LISTED), `one of ${all.length - MOST_LISTED} more`] : all
  return listed.length > 1 ? `${listed.slice(0, -1).join(', ')} or ${listed.at(-1)}` : listed.join('')
}

const quote = (value: unknown): string => excerpt(stringifyJson(value))

export const say = {
  required: 'This is required.',
  blank: 'Must not be blank.',
  needsYes: 'This needs a yes. To say no, deny the request.',
  forbidden: 'This is not allowed here.',
  repeated: 'This is already in the list.',
  usedTwice: (name: string): string => `The name "${name}" is used twice.`,
  type: (types: string[]): string => `Must be ${either(types.map((type) => TYPE_NAMES[type] ?? type))}.`,
  values: (values: unknown[]): string => (values.length ? `Must be ${either(values.map(quote))}.` : say.forbidden),
  format: (format: string): string => `Must be ${FORMAT_NAMES[format] ?? `a valid ${format}`}.`,
  pattern: (pattern: string): string => `Must match the pattern ${excerpt(pattern)}`,
  anyKey: (keys: string[]): string => `Fill in ${either(keys.map(quote))}.`,
  onlyOneKey: (keys: string[]): string => `Fill in only one of ${either(keys.map(quote))}.`,
  minimum: (n: JsonNumber): string => `Must be ${n} or more.`,
  maximum: (n: JsonNumber): string => `Must be ${n} or less.`,
  exclusiveMinimum: (n: JsonNumber): string => `Must be more than ${n}.`,
  exclusiveMaximum: (n: JsonNumber): string => `Must be less than ${n}.`,
  multipleOf: (n: JsonNumber): string => `Must be a multiple of ${n}.`,
  minLength: (n: number): string => (n === 1 ? 'Must not be empty.' : `Must have at least ${n} characters.`),
  maxLength: (n: number): string => `Must have at most ${plural(n, 'character')}.`,
  minItems: (n: number): string => `Must have at least ${plural(n, 'item')}.`,
  maxItems: (n: number): string => `Must have at most ${plural(n, 'item')}.`,
  minProperties: (n: number): string => `Must have at least ${plural(n, 'field')}.`,
  maxProperties: (n: number): string => `Must have at most ${plural(n, 'field')}.`,
}
