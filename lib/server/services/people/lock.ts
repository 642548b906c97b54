import { BeckonError } from '../../../contract/errors.ts'
import type { Context } from '../../context.ts'
import type { PersonActor } from '../actor.ts'
import { unknownSecret } from '../authenticate.ts'
import { type Tx, transact } from '../transaction.ts'
import { actorOf, loadPerson } from './read.ts'

/**
 * Changes to people are rare, and their rules span rows (one first admin, never no admin, one use of a link),
 * so they take turns under one lock. Take it before any agent's.
 */
export function changePeople<T>(ctx: Context, work: (tx: Tx) => Promise<T>): Promise<T> {
  return transact(ctx, async (tx) => {
    await tx.db.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('beckon.people'))`
    return work(tx)
  })
}

/** Else a token that is being revoked could, while it waits for the lock, leave another behind. */
async function requireCredential({ db }: Tx, { credentialId: id }: PersonActor): Promise<void> {
  if (!id || (await db.signIn.count({ where: { id } })) || (await db.token.count({ where: { id, revokedAt: null } })))
    return
  throw unknownSecret()
}

/** `work` is given the actor as they are now, as they may have been demoted while waiting for the lock. */
export function changePeopleAs<T>(
  ctx: Context,
  actor: PersonActor,
  work: (tx: Tx, actor: PersonActor) => Promise<T>,
): Promise<T> {
  return changePeople(ctx, async (tx) => {
    const row = await loadPerson(tx.db, actor, 'me')
    if (!row.active) throw deactivated()
    await requireCredential(tx, actor)
    return work(tx, actorOf(row))
  })
}

export const deactivated = (): BeckonError =>
  new BeckonError('forbidden', 'This account is deactivated. Ask an admin to reactivate it.')
