import type { Channel, ChannelChange } from '../../../contract/channels.ts'
import type { Expected } from '../../../contract/expected.ts'
import type { Context } from '../../context.ts'
import type { Channel as ChannelRow, Prisma } from '../../db/prisma/client.ts'
import { type ActorOrSystem, type PersonActor, requireAdmin, SYSTEM } from '../actor.ts'
import { requireExpected } from '../expected.ts'
import { type Tx, transact } from '../transaction.ts'
import { expandEvents } from './create.ts'
import { findChannel, presentChannel } from './read.ts'

export async function applyChange(
  tx: Tx,
  actor: ActorOrSystem,
  row: ChannelRow,
  change: ChannelChange,
): Promise<Channel> {
  const events = change.events && !row.personal ? expandEvents(change.events) : undefined
  const [changed = row] = await tx.db.channel.updateManyAndReturn({
    where: { id: row.id },
    data: { ...change, events, unconfirmed: change.enabled === undefined ? undefined : false },
  })
  // Turning it on again must not send what was queued before.
  if (!changed.enabled)
    await tx.db.delivery.updateMany({
      where: { channelId: row.id, dueAt: { not: null } },
      data: { status: 'failed', dueAt: null, error: 'The channel was turned off.' },
    })
  const channel = presentChannel(changed)
  tx.audit({ type: 'channel.updated', actor, data: channel })
  tx.notify('channel', row.id)
  return channel
}

export function updateChannel(
  ctx: Context,
  actor: PersonActor,
  id: string,
  { expected, ...change }: ChannelChange & { expected?: Expected },
): Promise<Channel> {
  requireAdmin(actor, 'change a channel')
  return transact(ctx, async (tx) => {
    await tx.sql`SELECT 1 FROM channels WHERE id = ${id} FOR NO KEY UPDATE`
    const row = await findChannel(tx.db, actor, id)
    requireExpected(presentChannel(row), expected)
    return applyChange(tx, actor, row, change)
  })
}

async function removeChannel(tx: Tx, actor: ActorOrSystem, row: ChannelRow): Promise<Channel> {
  const channel = presentChannel(row)
  const { count } = await tx.db.channel.deleteMany({ where: { id: row.id } })
  if (count > 0) tx.audit({ type: 'channel.deleted', actor, data: channel })
  tx.notify('channel', row.id)
  return channel
}

export function deleteChannel(ctx: Context, actor: PersonActor, id: string): Promise<Channel> {
  return transact(ctx, async (tx) => {
    const row = await findChannel(tx.db, actor, id)
    if (row.kind !== 'push') requireAdmin(actor, 'delete this channel')
    return removeChannel(tx, actor, row)
  })
}

/** For a receiver that says it is gone for good. A browser is forgotten; any other channel is turned off. */
export function retireChannel(ctx: Context, row: ChannelRow): Promise<Channel> {
  return transact(ctx, (tx) =>
    row.kind === 'push' ? removeChannel(tx, SYSTEM, row) : applyChange(tx, SYSTEM, row, { enabled: false }),
  )
}

/** Ends the matching push subscriptions, which would otherwise go on showing requests. */
export async function forgetBrowsers(tx: Tx, actor: ActorOrSystem, where: Prisma.ChannelWhereInput): Promise<void> {
  for (const row of await tx.db.channel.findMany({ where: { kind: 'push', ...where } }))
    await removeChannel(tx, actor, row)
}

/** Returns when the next token or sign-in with a subscription expires. */
export async function forgetExpiredBrowsers(ctx: Context): Promise<Date | undefined> {
  const rows = await ctx.sql<{ id: string; at: Date }>`
    SELECT c.id, t.expires_at AS at FROM channels c JOIN tokens t ON t.id = c.credential_id
    WHERE t.expires_at IS NOT NULL
    UNION ALL SELECT c.id, s.expires_at FROM channels c JOIN sign_ins s ON s.id = c.credential_id
    ORDER BY at`
  const ids = rows.filter(({ at }) => at <= ctx.now()).map(({ id }) => id)
  if (ids.length > 0) await transact(ctx, (tx) => forgetBrowsers(tx, SYSTEM, { id: { in: ids } }))
  return rows[ids.length]?.at
}
