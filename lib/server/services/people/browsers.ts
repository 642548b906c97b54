import type { Context } from '../../context.ts'
import type { Prisma } from '../../db/prisma/client.ts'
import { type Cause, SYSTEM } from '../actor.ts'
import { removeChannel } from '../channels/change.ts'
import { type Tx, transact } from '../transaction.ts'

/** Ends the matching push subscriptions, which would otherwise go on showing requests. */
export async function forgetBrowsers(tx: Tx, actor: Cause, where: Prisma.ChannelWhereInput): Promise<void> {
  for (const row of await tx.db.channel.findMany({ where: { kind: 'push', ...where } }))
    await removeChannel(tx, actor, row)
}

export async function forgetBrowsersOfExpiredTokens(ctx: Context): Promise<void> {
  const rows = await ctx.sql<{ id: string }>`
    SELECT c.id FROM channels c JOIN tokens t ON t.id = c.credential_id WHERE t.expires_at <= ${ctx.now()}`
  if (rows.length > 0) await transact(ctx, (tx) => forgetBrowsers(tx, SYSTEM, { id: { in: rows.map(({ id }) => id) } }))
}
