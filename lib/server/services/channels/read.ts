import type { Channel } from '../../../contract/channels.ts'
import type { Page } from '../../../contract/common.ts'
import { notFound } from '../../../contract/errors.ts'
import type { EventType } from '../../../contract/events.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import type { Channel as ChannelRow, Prisma } from '../../db/prisma/client.ts'
import type { PersonActor } from '../actor.ts'
import { newestFirst, type PageQuery, toPage } from '../paging.ts'

export const presentChannel = (row: ChannelRow): Channel => ({
  id: row.id,
  kind: row.kind,
  name: row.name,
  host: new URL(row.url).host,
  to: row.recipients,
  events: row.events as EventType[],
  personal: row.personal,
  person_id: row.personId,
  enabled: row.enabled,
  last_error: row.lastError,
  created_at: row.createdAt.toISOString(),
})

/** Nobody else sees a person's push subscriptions. */
export const channelsSeenBy = (actor: PersonActor): Prisma.ChannelWhereInput => ({
  OR: [{ kind: { not: 'push' } }, { personId: actor.id }],
})

export async function findChannel(db: Db, actor: PersonActor, id: string): Promise<ChannelRow> {
  const row = await db.channel.findFirst({ where: { id, ...channelsSeenBy(actor) } })
  if (!row) throw notFound('channel', id)
  return row
}

export const getChannel = async (ctx: Context, actor: PersonActor, id: string): Promise<Channel> =>
  presentChannel(await findChannel(ctx.db, actor, id))

export async function listChannels(ctx: Context, actor: PersonActor, query: PageQuery): Promise<Page<Channel>> {
  const { after, page } = newestFirst(query)
  const rows = await ctx.db.channel.findMany({ where: { ...after, ...channelsSeenBy(actor) }, ...page })
  return toPage(rows, query.limit, presentChannel)
}
