import { BeckonError } from '../../contract/errors.ts'
import { canAct } from '../../core/decisions/approvers.ts'
import type { Context } from '../context.ts'
import { lookup } from '../db/lookup.ts'
import type { Agent, Person } from '../db/prisma/client.ts'
import { hashSecret, TOKEN_PREFIX } from '../secrets.ts'
import { type Actor, type AgentActor, actorOf } from './actor.ts'

interface Holder {
  key: string
  actor: Actor
  /** Whether the token's person is active, or the agent's owner is an active member or admin. */
  active: boolean
  unconfirmed: boolean
  expiresAt: string | null
}

const findHolder = lookup(
  (sql, hashes) => sql.prepared<Holder>`
    SELECT a.key_hash AS key, json_build_object('type', 'agent', 'id', a.id, 'name', a.name, 'keyHash', a.key_hash) AS actor,
      p.active AND p.role <> 'auditor' AS active, a.unconfirmed, NULL::json AS "expiresAt"
    FROM agents a JOIN people p ON p.id = a.owner_id WHERE a.key_hash = ANY (${hashes})
    UNION ALL
    SELECT t.hash, json_build_object('type', 'person', 'id', p.id, 'name', p.name, 'role', p.role, 'credentialId', t.id, 'via', 'token'),
      p.active, t.unconfirmed OR p.unconfirmed, to_json(t.expires_at)
    FROM tokens t JOIN people p ON p.id = t.person_id WHERE t.hash = ANY (${hashes}) AND t.revoked_at IS NULL AND p.active`,
)

const NEW_TOKEN = 'Run "beckon login", or make a token under Settings → Account and put it in BECKON_TOKEN.'
const refusal = (message: string): BeckonError => new BeckonError('unauthenticated', message)

export const unknownSecret = (): BeckonError =>
  refusal('The key or token is unknown or revoked. Send "Authorization: Bearer KEY".')

const ownerGone = (): BeckonError =>
  refusal(
    'This agent is stopped, because its owner is deactivated, or now an auditor. An admin can hand it to another owner.',
  )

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
  if (!active) throw ownerGone()
  if (unconfirmed) throw notConfirmed(actor.type === 'agent' ? 'agent' : 'token')
  return actor
}

/** The person behind a browser's sign-in, unless they are stopped. */
export async function findSignInHolder(ctx: Context, { id }: { id: string }): Promise<Actor | null> {
  const where = { id, person: { active: true, unconfirmed: false } }
  const signIn = await ctx.db.signIn.findUnique({ where, select: { method: true, person: true } })
  const via = signIn?.method === 'pairing' ? 'phone' : 'browser'
  return signIn && { credentialId: id, via, method: signIn.method, ...actorOf(signIn.person) }
}

/** Throws if the key that the agent called with has been replaced since, or its owner can no longer act. */
export function requireSameKey(
  actor: AgentActor,
  row: Pick<Agent, 'keyHash'> & { owner: Pick<Person, 'role' | 'active'> },
): void {
  if (actor.keyHash === undefined) return
  if (row.keyHash !== actor.keyHash) throw unknownSecret()
  if (!canAct(row.owner)) throw ownerGone()
}
