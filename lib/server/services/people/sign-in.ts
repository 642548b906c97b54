import type { Credentials } from '../../../contract/accounts.ts'
import { BeckonError } from '../../../contract/errors.ts'
import type { Context } from '../../context.ts'
import type { Person as PersonRow } from '../../db/prisma/client.ts'
import { actorOf } from '../actor.ts'
import { notConfirmed } from '../authenticate.ts'
import { type Tx, transact } from '../transaction.ts'
import { findPasswordHash, passwordMatches } from './accounts.ts'
import { limitAttempts } from './attempts.ts'
import { isMarked } from './devices.ts'
import { deactivated, lockPeople } from './lock.ts'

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
  /** Whether the password is right; by default it is compared with the stored hash. */
  check?: () => Promise<boolean>
  wrong?: BeckonError
  work(tx: Tx, person: PersonRow, passwordHash: string): Promise<T>
}

/** Checks a password under the rate limit, then runs `work` if the person has access and it is still their password. */
export async function withPassword<T>(ctx: Context, { email, password }: Credentials, use: PasswordUse<T>): Promise<T> {
  const hash = await findPasswordHash(ctx.db, email)
  const {
    origin: { address, marks, device = marks.find((mark) => hash && isMarked(hash, mark)) },
    check = () => passwordMatches(hash, password),
    wrong = new BeckonError('unauthenticated', 'The email address or the password is wrong.'),
  } = use
  if (!(await limitAttempts(ctx, { email, address, device }, check)) || !hash) throw wrong
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    if ((await findPasswordHash(tx.db, email)) !== hash) throw wrong
    const person = await tx.db.person.findUniqueOrThrow({ where: { email } })
    if (!person.active) throw deactivated()
    if (person.unconfirmed) throw notConfirmed('account')
    return use.work(tx, person, hash)
  })
}

/** Audits a browser's sign-in, and clears away the person's expired ones. */
export async function recordSignIn(tx: Tx, person: PersonRow): Promise<void> {
  await tx.db.signIn.deleteMany({ where: { userId: person.id, expiresAt: { lt: tx.now } } })
  tx.audit({ type: 'person.signed_in', actor: actorOf(person) })
}
