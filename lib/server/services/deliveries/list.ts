import type { Delivery } from '../../../contract/channels.ts'
import { DAY_MS, type Page } from '../../../contract/common.ts'
import { BeckonError, notFound } from '../../../contract/errors.ts'
import type { Colleague } from '../../../core/decisions/routing.ts'
import type { Context } from '../../context.ts'
import type { Channel, Delivery as DeliveryRow } from '../../db/prisma/client.ts'
import { type PersonActor, requireAdmin } from '../actor.ts'
import { channelsSeenBy } from '../channels/read.ts'
import { loadColleagues } from '../colleagues.ts'
import { newestFirst, type PageQuery, toPage } from '../paging.ts'

const KEPT_MS = 14 * DAY_MS
const WITH_CHANNEL = { channel: { select: { name: true, enabled: true, kind: true, recipients: true } } }

type Row = DeliveryRow & { channel: Pick<Channel, 'name' | 'kind' | 'recipients'> }

function addressesOf({ channel, personId }: Row, people: readonly Colleague[]): string[] {
  if (channel.kind !== 'email') return []
  return personId ? people.filter(({ id }) => id === personId).map(({ email }) => email) : channel.recipients
}

export const presentDelivery = (row: Row, people: readonly Colleague[]): Delivery => ({
  id: row.id,
  channel_id: row.channelId,
  channel_name: row.channel.name,
  type: row.type as Delivery['type'],
  request_id: row.requestId,
  person_id: row.personId,
  to: addressesOf(row, people),
  status: row.status,
  attempts: row.attempts,
  error: row.error,
  created_at: row.createdAt.toISOString(),
  next_attempt_at: row.dueAt?.toISOString() ?? null,
})

export async function listDeliveries(
  ctx: Context,
  actor: PersonActor,
  query: PageQuery & Partial<Pick<Delivery, 'channel_id' | 'status'>>,
): Promise<Page<Delivery>> {
  const { after, page } = newestFirst(query)
  const where = { ...after, channelId: query.channel_id, status: query.status, channel: channelsSeenBy(actor) }
  const rows = await ctx.db.delivery.findMany({ where, include: WITH_CHANNEL, ...page })
  const people = await loadColleagues(ctx.sql)
  return toPage(rows, query.limit, (row) => presentDelivery(row, people))
}

export async function retryDelivery(ctx: Context, actor: PersonActor, id: string): Promise<Delivery> {
  requireAdmin(actor, 'retry a delivery')
  const row = await ctx.db.delivery.findFirst({ where: { id, channel: channelsSeenBy(actor) }, include: WITH_CHANNEL })
  if (!row) throw notFound('delivery', id)
  if (row.type === 'channel.test') throw new BeckonError('conflict', 'A test is not retried. Send a new one.')
  if (!row.channel.enabled) throw new BeckonError('conflict', 'Its channel is off. Turn that on first.')
  const data = { status: 'pending', dueAt: ctx.now() } as const
  const { count } = await ctx.db.delivery.updateMany({ where: { id, status: { in: ['pending', 'failed'] } }, data })
  if (count === 0)
    throw new BeckonError('conflict', 'This was sent or is no longer needed, so there is nothing to retry.')
  // A retry by hand also ends a wait that the receiver asked for.
  await ctx.db.channel.updateMany({ where: { id: row.channelId }, data: { restUntil: data.dueAt } })
  ctx.notify('delivery', id)
  return presentDelivery({ ...row, ...data }, await loadColleagues(ctx.sql))
}

export async function pruneDeliveries(ctx: Context): Promise<void> {
  await ctx.db.delivery.deleteMany({
    where: { dueAt: null, createdAt: { lt: new Date(ctx.now().getTime() - KEPT_MS) } },
  })
}
