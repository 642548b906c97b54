import type { Page } from '../../../contract/common.ts'
import type { Session } from '../../../contract/sessions.ts'
import type { Context } from '../../context.ts'
import { type Actor, visibleTo } from '../actor.ts'
import { newestFirst, type PageQuery, toPage } from '../paging.ts'
import { liveAt, rootOf, UNNAMED } from '../records/session.ts'

export async function listSessions(
  ctx: Context,
  actor: Actor,
  query: PageQuery & { agent_id?: string | undefined },
): Promise<Page<Session>> {
  const { after, page } = newestFirst(query)
  const rows = await ctx.db.session.findMany({
    where: { ...after, ...liveAt(ctx.now()), ...visibleTo(actor, query.agent_id), name: { not: UNNAMED } },
    include: { agent: { select: { id: true, name: true } } },
    ...page,
  })
  return toPage(rows, query.limit, (row) => ({
    id: row.id,
    agent: row.agent,
    name: row.name,
    root: rootOf(row),
    started_at: row.startedAt.toISOString(),
    last_seen_at: row.lastSeenAt.toISOString(),
  }))
}
