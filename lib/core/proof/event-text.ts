// An event's text is hashed through a salted digest, so that it can be erased while the chain still verifies.

import { randomUUID } from 'node:crypto'
import type { JsonObject } from '../../contract/common.ts'
import { isJsonObject, objectOf } from '../../contract/json.ts'
import { canonicalJson, sha256 } from './digest.ts'

/** What an erasure removes of an event. With the salt gone, the digest cannot confirm a guess. */
export interface EventText {
  salt: string
  scopes: string[]
  data: JsonObject
}

type Parts = { scopes: string[]; data: JsonObject }

/** Scopes without their resources, which come from a call's arguments. */
export const scopeNamesOf = (scopes: readonly string[]): string[] => [
  ...new Set(scopes.map((scope) => scope.split(':', 1).join(''))),
]

/** The body that is hashed, and the canonical JSON of the `EventText` that it leaves out. */
export function setTextApart<Body extends Parts>(
  body: Body,
  names: readonly string[],
  salt: string = randomUUID(),
): { sealed: Body & { text: { fields: string[]; digest: string } }; text: string } {
  const [kept, apart]: [JsonObject, JsonObject] = [{}, {}]
  for (const [name, value] of Object.entries(body.data))
    if (value !== undefined) (names.includes(name) ? apart : kept)[name] = value
  const text = canonicalJson({ salt, scopes: body.scopes, data: apart } satisfies EventText)
  const stamp = { fields: names.filter((name) => name in apart), digest: sha256(text) }
  return { sealed: { ...body, scopes: scopeNamesOf(body.scopes), data: kept, text: stamp }, text }
}

/** A sealed body with its text back in place. */
export const withText = <Body extends Partial<Parts>>(sealed: Body, { scopes, data }: Partial<EventText>): Body => ({
  ...sealed,
  scopes,
  data: { ...sealed.data, ...data },
})

const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((each) => typeof each === 'string')

/** The body that was hashed, from an exported event that has its text. Null if that text is not the one sealed. */
export function sealedBodyOf({ salt, ...event }: JsonObject): JsonObject | null {
  const { scopes, data, text } = event
  const { fields } = objectOf(text)
  if (typeof salt !== 'string' || !isTexts(scopes) || !isJsonObject(data) || !isTexts(fields)) return null
  // Assigning this name would drop it, and so let it into a line unseen.
  if (Object.hasOwn(data, '__proto__')) return null
  const { sealed } = setTextApart({ ...event, scopes, data }, fields, salt)
  return canonicalJson(sealed.text) === canonicalJson(text) ? sealed : null
}

/** The events of an export whose text is gone. Its end line signs this, so that nobody else can take text out. */
export interface Erasures {
  events: number
  hash: string
}

export const addErasure = (before: Erasures | undefined, seq: number): Erasures => ({
  events: (before?.events ?? 0) + 1,
  hash: sha256(`${before?.hash ?? ''}${seq}`),
})
