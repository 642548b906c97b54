import { BeckonError } from '../contract/errors.ts'
import type { Context } from '../platform/context.ts'
import { lookup } from '../platform/lookup.ts'
import type { Agent } from '../platform/prisma/client.ts'
import { hashSecret } from '../platform/secrets.ts'
import type { Actor, AgentActor } from './actor.ts'

const findHolder = lookup(
  (sql, hashes) => sql<{ key: string; actor: Actor }>`
    SELECT key_hash AS key, json_build_object('type', 'agent', 'id', id, 'name', name) AS actor
    FROM agents WHERE key_hash = ANY (${hashes})
    UNION ALL
    SELECT t.hash, json_build_object('type', 'person', 'id', p.id, 'name', p.name, 'role', p.role)
    FROM tokens t JOIN people p ON p.id = t.person_id WHERE t.hash = ANY (${hashes}) AND t.revoked_at IS NULL AND p.active`,
)

/** The agent that each key named when it was last checked. A key never passes to another, but it can be revoked. */
const lastNamed = new Map<string, string>()

/** The agent that a key once named. Nothing may be written or told for it before `confirmAgent`. */
export interface PresumedAgent {
  type: 'presumed'
  id: string
  keyHash: string
}

export const unknownSecret = (): BeckonError =>
  new BeckonError('unauthenticated', 'The key or token is unknown or revoked. Send "Authorization: Bearer KEY".')

/** Who holds this key or token. It is looked up each time, so revoking works at once in every process. */
export async function findSecretHolder(ctx: Context, secret: string): Promise<Actor | null> {
  const hash = hashSecret(secret)
  const actor = (await findHolder(ctx.sql, hash))?.actor ?? null
  if (actor?.type === 'agent') lastNamed.set(hash, actor.id)
  return actor
}

export const presumedBy = (secret: string, id: string): PresumedAgent => ({
  type: 'presumed',
  id,
  keyHash: hashSecret(secret),
})

/**
 * Spares the lookup for a caller that reads the agent's row anyway. Null for a key that has to be looked up, as it has
 * until this call is confirmed: calls with a revoked key, or to a hung database, must not pile up in the agent's queue.
 */
export function presumeAgent(secret: string): PresumedAgent | null {
  const keyHash = hashSecret(secret)
  const id = lastNamed.get(keyHash)
  lastNamed.delete(keyHash)
  return id === undefined ? null : { type: 'presumed', id, keyHash }
}

/** The caller as its row names it, or a 401 if the key is no longer its own. */
export function confirmAgent(caller: AgentActor | PresumedAgent, row: Pick<Agent, 'name' | 'keyHash'>): AgentActor {
  if (caller.type === 'agent') return caller
  if (row.keyHash !== caller.keyHash) throw unknownSecret()
  lastNamed.set(caller.keyHash, caller.id)
  return { type: 'agent', id: caller.id, name: row.name }
}
