import pLimit from 'p-limit'
import { BeckonError } from '../../../contract/errors.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import { hashSecret } from '../../secrets.ts'
import { SYSTEM } from '../actor.ts'
import { transact } from '../transaction.ts'

export const MAX_ATTEMPTS = 10
/** For all unknown devices together, so that guessing from many addresses is slow too. */
export const MAX_UNKNOWN_ATTEMPTS = 5 * MAX_ATTEMPTS
export const ATTEMPT_WINDOW_MS = 15 * 60_000

interface Attempt {
  email: string
  address: string | undefined
  /** Names a device that has shown itself to be this person's. It has a count of its own, which no stranger can use up. */
  device: string | undefined
}

/**
 * Leaves threads for other work, and keeps a burst of right passwords from counting as `MAX_ATTEMPTS` at once.
 * Known devices do not queue behind strangers.
 */
const turns = { known: pLimit(1), unknown: pLimit(2) }

export async function forgetAttempts(db: Db, email: string): Promise<void> {
  await db.passwordAttempts.deleteMany({ where: { emailHash: { startsWith: hashSecret(email) } } })
}

/** The limits that apply, by their keys, the narrowest first. */
function limitsOn({ email, address, device }: Attempt): Map<string, number> {
  const all = hashSecret(email)
  const limits = new Map([[`${all} ${hashSecret(device ?? `from ${address}`)}`, MAX_ATTEMPTS]])
  return device ? limits : limits.set(all, MAX_UNKNOWN_ATTEMPTS)
}

async function countAttempt(ctx: Context, emailHash: string, limit: number): Promise<number> {
  const now = ctx.now()
  const { count, resetsAt } = await ctx.db.passwordAttempts.upsert({
    where: { emailHash },
    create: { emailHash, count: 1, resetsAt: new Date(now.getTime() + ATTEMPT_WINDOW_MS) },
    update: { count: { increment: 1 } },
  })
  if (count <= limit) return count
  const retryAfterSeconds = Math.ceil((resetsAt.getTime() - now.getTime()) / 1000)
  const message = `Too many wrong passwords for this address. Try again in ${Math.ceil(retryAfterSeconds / 60)} min, or from a browser where you have signed in before.`
  throw new BeckonError('rate_limited', message, [], { retryAfterSeconds })
}

/**
 * Only the first failure and every tenth, so that a stranger cannot flood the trail; and only for a person who
 * exists, since any other address may be a mistyped password.
 */
async function auditFailure(ctx: Context, { email, address, device }: Attempt, failures: number): Promise<void> {
  if (failures !== 1 && failures % MAX_ATTEMPTS !== 0) return
  await transact(ctx, async (tx) => {
    const person = await tx.db.person.findUnique({ where: { email } })
    if (!person) return
    const data = { name: person.name, failures, address, known_device: device !== undefined }
    tx.audit({ type: 'person.sign_in_failed', actor: SYSTEM, personId: person.id, data })
  })
}

/** Whether `check` finds the password right. An attempt is counted before it, so that guesses sent together all count. */
export function limitAttempts(ctx: Context, attempt: Attempt, check: () => Promise<boolean>): Promise<boolean> {
  return turns[attempt.device ? 'known' : 'unknown'](async () => {
    const limits = limitsOn(attempt)
    await ctx.db.passwordAttempts.deleteMany({ where: { resetsAt: { lte: ctx.now() } } })
    let count = 0
    for (const [key, limit] of limits) count = await countAttempt(ctx, key, limit)
    const right = await check()
    if (right) await ctx.db.passwordAttempts.deleteMany({ where: { emailHash: { in: [...limits.keys()] } } })
    else await auditFailure(ctx, attempt, count)
    return right
  })
}
