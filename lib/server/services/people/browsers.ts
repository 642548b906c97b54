import type { Context } from '../../context.ts'
import type { Prisma } from '../../db/prisma/client.ts'
import { type ActorOrSystem, SYSTEM } from '../actor.ts'
import { removeChannel } from '../channels/change.ts'
import { type Tx, transact } from '../transaction.ts'

/** Ends the matching push subscriptions, which would otherwise go on showing requests. */
export async function forgetBrowsers(tx: Tx, actor: ActorOrSystem, where: Prisma.ChannelWhereInput): Promise<void> {
  for (const row of await tx.db.channel.findMany({ where: { kind: 'push', ...where } }))
    await removeChannel(tx, actor, row)
}

/** Returns when the next token with a subscription expires. */
export async function forgetBrowsersOfExpiredTokens(ctx: Context): Promise<Date | undefined> {
  const rows = await ctx.sql<{ id: string; at: Date }>`
    SELECT c.id, t.expires_at AS at FROM channels c JOIN tokens t ON t.id = c.credential_id
    WHERE t.expires_at IS NOT NULL ORDER BY at`
  const ids = rows.filter(({ at }) => at <= ctx.now()).map(({ id }) => id)
  if (ids.length > 0) await transact(ctx, (tx) => forgetBrowsers(tx, SYSTEM, { id: { in: ids } }))
  return rows[ids.length]?.at
}
