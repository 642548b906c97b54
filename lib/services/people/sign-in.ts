import type { Credentials } from '../../contract/accounts.ts'
import { BeckonError } from '../../contract/errors.ts'
import type { Context } from '../../platform/context.ts'
import type { Person as PersonRow } from '../../platform/prisma/client.ts'
import type { Tx } from '../transaction.ts'
import { findPasswordHash, passwordMatches } from './accounts.ts'
import { limitAttempts } from './attempts.ts'
import { changePeople, deactivated } from './lock.ts'

interface PasswordUse<T> {
  /** Whether the password is right; by default it is compared with the stored hash. */
  check?: () => Promise<boolean>
  wrong?: BeckonError
  work(tx: Tx, person: PersonRow): Promise<T>
}

/** Checks a password under the rate limit, then runs `work` if the person is active and it is still their password. */
export async function withPassword<T>(ctx: Context, { email, password }: Credentials, use: PasswordUse<T>): Promise<T> {
  const hash = await findPasswordHash(ctx.db, email)
  const {
    check = () => passwordMatches(hash, password),
    wrong = new BeckonError('unauthenticated', 'The email address or the password is wrong.'),
  } = use
  await limitAttempts(ctx, email, async () => {
    if (!(await check())) throw wrong
  })
  return changePeople(ctx, async (tx) => {
    if ((await findPasswordHash(tx.db, email)) !== hash) throw wrong
    const person = await tx.db.person.findUniqueOrThrow({ where: { email } })
    if (!person.active) throw deactivated()
    return use.work(tx, person)
  })
}
