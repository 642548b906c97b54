import { BeckonError } from '../../contract/errors.ts'
import type { Context } from '../context.ts'
import { lookup } from '../db/lookup.ts'
import type { Agent } from '../db/prisma/client.ts'
import { hashSecret, TOKEN_PREFIX } from '../secrets.ts'
import type { Actor, AgentActor } from './actor.ts'

interface Holder {
  key: string
  actor: Actor
  /** Of the token's person, or the agent's owner. */
  active: boolean
  unconfirmed: boolean
  expiresAt: string | null
}

const findHolder = lookup(
  (sql, hashes) => sql<Holder>`
    SELECT a.key_hash AS key, json_build_object('type', 'agent', 'id', a.id, 'name', a.name) AS actor,
      p.active, a.unconfirmed, NULL::json AS "expiresAt"
    FROM agents a JOIN people p ON p.id = a.owner_id WHERE a.key_hash = ANY (${hashes})
    UNION ALL
    SELECT t.hash, json_build_object('type', 'person', 'id', p.id, 'name', p.name, 'role', p.role, 'credentialId', t.id),
      p.active, t.unconfirmed OR p.unconfirmed, to_json(t.expires_at)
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

const NEW_TOKEN = 'Run "beckon login", or make a token under Settings → Account and put it in BECKON_TOKEN.'
const refusal = (message: string): BeckonError => new BeckonError('unauthenticated', message)

export const unknownSecret = (): BeckonError =>
  refusal('The key or token is unknown or revoked. Send "Authorization: Bearer KEY".')

const ownerDeactivated = (): BeckonError =>
  refusal('This agent is stopped, because its owner is deactivated. An admin can hand it to another owner.')

export const notConfirmed = (what: string): BeckonError =>
  refusal(
    `Beckon was restored from a backup, and this ${what} is stopped until it is confirmed. An admin does that on the People page, or the operator with "beckon confirm".`,
  )

/** Who holds this key or token, or a 401 that says why nobody does. Nothing is cached, so an end holds at once in every process. */
export async function requireSecretHolder(ctx: Context, secret: string): Promise<Actor> {
  const hash = hashSecret(secret)
  const holder = await findHolder(ctx.sql, hash)
  if (!holder)
    throw secret.startsWith(TOKEN_PREFIX) ? refusal(`The token is unknown or revoked. ${NEW_TOKEN}`) : unknownSecret()
  const { actor, active, unconfirmed } = holder
  const expiresAt = holder.expiresAt && new Date(holder.expiresAt)
  if (expiresAt && expiresAt <= ctx.now())
    throw refusal(`The token expired at ${expiresAt.toISOString()}. ${NEW_TOKEN}`)
  if (!active) throw ownerDeactivated()
  if (unconfirmed) throw notConfirmed(actor.type === 'agent' ? 'agent' : 'token')
  if (actor.type === 'agent') lastNamed.set(hash, actor.id)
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

/** The caller as its row names it, or a 401 if the key no longer works. */
export function confirmAgent(
  caller: AgentActor | PresumedAgent,
  row: Pick<Agent, 'name' | 'keyHash'> & { owner: { active: boolean } },
): AgentActor {
  if (caller.type === 'agent') return caller
  if (row.keyHash !== caller.keyHash) throw unknownSecret()
  if (!row.owner.active) throw ownerDeactivated()
  lastNamed.set(caller.keyHash, caller.id)
  return { type: 'agent', id: caller.id, name: row.name }
}
