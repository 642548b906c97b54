import { BeckonError } from '../../../contract/errors.ts'
import { actorOf, type PersonActor } from '../actor.ts'
import { unknownSecret } from '../authenticate.ts'
import type { Tx } from '../transaction.ts'
import { loadPerson } from './read.ts'

/**
 * Changes to people are rare, and their rules span rows (one first admin, never no admin, one use of a link),
 * so they take turns under one lock. Take it before any agent's.
 */
export async function lockPeople(tx: Tx): Promise<void> {
  await tx.sql`SELECT pg_advisory_xact_lock(hashtext('beckon.people'))`
}

/** Takes that lock, and gives the actor as they are now, since they may have been demoted while waiting for it. */
export async function lockPeopleAs(tx: Tx, actor: PersonActor): Promise<PersonActor> {
  await lockPeople(tx)
  const row = await loadPerson(tx.db, actor, 'me')
  if (!row.active) throw deactivated()
  // Without this check, a token that was revoked during the wait for the lock could still make a new one.
  const id = actor.credentialId
  if (
    id &&
    !(await tx.db.signIn.count({ where: { id } })) &&
    !(await tx.db.token.count({ where: { id, revokedAt: null } }))
  )
    throw unknownSecret()
  return { via: actor.via, method: actor.method, passkey: actor.passkey, ...actorOf(row) }
}

export const deactivated = (): BeckonError =>
  new BeckonError('forbidden', 'This account is deactivated. Ask an admin to reactivate it.')
