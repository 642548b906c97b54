import type { Credentials, SignInMethod } from '../../../contract/accounts.ts'
import { BeckonError } from '../../../contract/errors.ts'
import type { Person } from '../../../contract/people.ts'
import type { Context } from '../../context.ts'
import type { Person as PersonRow } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import { newSecret } from '../../secrets.ts'
import { actorOf } from '../actor.ts'
import { notConfirmed } from '../authenticate.ts'
import { type Tx, transact } from '../transaction.ts'
import { findPasswordHash, passwordMatches } from './accounts.ts'
import { limitAttempts } from './attempts.ts'
import { SIGN_IN_SECONDS, signInCookie } from './better-auth.ts'
import { isMarked, markDevice } from './devices.ts'
import { deactivated, lockPeople } from './lock.ts'
import { presentPerson } from './read.ts'
import { requirePasswords } from './sign-in-methods.ts'

/** Where a password came from. */
export interface Origin {
  address: string | undefined
  /** The marks that the browser kept from earlier sign-ins. */
  marks: string[]
  /** Names the device, if it has shown some other way that it is this person's. */
  device?: string | undefined
}

interface PasswordUse<T> {
  origin: Origin
  wrong?: BeckonError
  work(tx: Tx, person: PersonRow, passwordHash: string): Promise<T>
}

function requireAccess(person: PersonRow): void {
  if (!person.active) throw deactivated()
  if (person.unconfirmed) throw notConfirmed('account')
}

/** Checks a password under the rate limit, then runs `work` if the person has access and it is still their password. */
export async function withPassword<T>(ctx: Context, { email, password }: Credentials, use: PasswordUse<T>): Promise<T> {
  await requirePasswords(ctx, ctx.db, email)
  const hash = await findPasswordHash(ctx.db, email)
  const {
    origin: { address, marks, device = marks.find((mark) => hash && isMarked(hash, mark)) },
    wrong = new BeckonError('unauthenticated', 'The email address or the password is wrong.'),
  } = use
  const check = (): Promise<boolean> => passwordMatches(hash, password)
  if (!(await limitAttempts(ctx, { email, address, device }, check)) || !hash) throw wrong
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    if ((await findPasswordHash(tx.db, email)) !== hash) throw wrong
    await requirePasswords(ctx, tx.db, email)
    const person = await tx.db.person.findUniqueOrThrow({ where: { email } })
    requireAccess(person)
    return use.work(tx, person, hash)
  })
}

/**
 * Where every browser's sign-in starts, whatever the method. Call it after `lockPeople`, once the person has shown who
 * they are. It gives the `Set-Cookie` header, which is worth nothing unless the audit event commits too.
 */
export async function startSignIn(
  tx: Tx,
  person: PersonRow,
  method: SignInMethod,
): Promise<{ id: string; cookie: string }> {
  requireAccess(person)
  const { now } = tx
  // An expired phone stays listed, since revoking it is what removes its passkeys.
  await tx.db.signIn.deleteMany({ where: { userId: person.id, method: { not: 'pairing' }, expiresAt: { lt: now } } })
  const [id, token] = [newId('sin'), newSecret('').text]
  const expiresAt = new Date(now.getTime() + SIGN_IN_SECONDS * 1000)
  await tx.db.signIn.create({
    data: { id, userId: person.id, token, method, expiresAt, createdAt: now, updatedAt: now },
  })
  tx.audit({ type: 'person.signed_in', actor: actorOf(person), data: { method } })
  return { id, cookie: await signInCookie(tx, token) }
}

/** `mark` shows later that the browser has had this password. */
export function signInWithPassword(
  ctx: Context,
  credentials: Credentials,
  origin: Origin,
): Promise<{ person: Person; cookie: string; mark: string }> {
  return withPassword(ctx, credentials, {
    origin,
    work: async (tx, person, hash) => {
      const { cookie } = await startSignIn(tx, person, 'password')
      return { person: presentPerson(person, tx.now), cookie, mark: markDevice(hash) }
    },
  })
}
