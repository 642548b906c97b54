import { sha256 } from './digest.ts'
import type { Erasures } from './event-text.ts'

/** A place in the chain: how many events lie before it, and the hash that binds them all. */
export type Link = { seq: number; hash: string }

export const GENESIS: Link = { seq: 0, hash: '0'.repeat(64) }

/** The most events that one checkpoint signs, and so the most that a verifier has to keep in mind. */
export const MAX_SPAN = 1000

/** Adds an event, given as the SHA-256 of its canonical JSON. */
export const nextLink = ({ seq, hash }: Link, bodyHash: string): Link => ({
  seq: seq + 1,
  hash: sha256(hash + bodyHash),
})

export const markOf = (link: Link): string => link.hash.slice(0, 12)

export type CheckpointClaims = Link & {
  v: 1
  at: string
  /**
   * The start of each event's hash since the last checkpoint. `hash` alone proves that something changed; these
   * say where, even if whoever changed it worked out all the later hashes again.
   */
  marks: string[]
}

export type EndClaims = Link & { v: 1; iss: string; at: string; erased?: Erasures }

/** `body` is the event's canonical JSON, which goes out exactly as it was hashed. */
export const eventLine = ({ seq, hash }: Link, body: string): string =>
  `{"kind":"event","seq":${seq},"hash":${JSON.stringify(hash)},${body.slice(1)}`

export const signedLine = (kind: 'checkpoint' | 'end', { seq, hash }: Link, jws: string): string =>
  JSON.stringify({ kind, seq, hash, jws })
