import pLimit from 'p-limit'
import { BeckonError } from '../../contract/errors.ts'
import type { Context } from '../../platform/context.ts'
import type { Db } from '../../platform/database.ts'
import { hashSecret } from '../../platform/secrets.ts'

export const MAX_ATTEMPTS = 10
export const ATTEMPT_WINDOW_MS = 15 * 60_000

/** Leaves threads for other work, and keeps a burst of right passwords from counting as `MAX_ATTEMPTS` at once. */
const inTurn = pLimit(2)

export async function forgetAttempts(db: Db, email: string): Promise<void> {
  await db.passwordAttempts.deleteMany({ where: { emailHash: hashSecret(email) } })
}

async function countAttempt(ctx: Context, email: string): Promise<void> {
  const now = ctx.now()
  const emailHash = hashSecret(email)
  await ctx.db.passwordAttempts.deleteMany({ where: { resetsAt: { lte: now } } })
  const { count, resetsAt } = await ctx.db.passwordAttempts.upsert({
    where: { emailHash },
    create: { emailHash, count: 1, resetsAt: new Date(now.getTime() + ATTEMPT_WINDOW_MS) },
    update: { count: { increment: 1 } },
  })
  if (count <= MAX_ATTEMPTS) return
  const retryAfterSeconds = Math.ceil((resetsAt.getTime() - now.getTime()) / 1000)
  const message = `Too many wrong passwords for this address. Try again in ${Math.ceil(retryAfterSeconds / 60)} min.`
  throw new BeckonError('rate_limited', message, [], { retryAfterSeconds })
}

/**
 * Runs `check`, which throws at a wrong password. Attempts are counted by email address, known or not, since a
 * caller can choose or forge their network address; and before the check, so that guesses sent together all count.
 */
export function limitAttempts<T>(ctx: Context, email: string, check: () => Promise<T>): Promise<T> {
  return inTurn(async () => {
    await countAttempt(ctx, email)
    const result = await check()
    await forgetAttempts(ctx.db, email)
    return result
  })
}
