import type { Page } from '../../../contract/common.ts'
import type { TimelineItem } from '../../../contract/session-operations.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import type { Context } from '../../context.ts'
import type { PersonActor } from '../actor.ts'
import { type PageQuery, readIdCursor, toPage } from '../paging.ts'
import { WITH_AGENT } from '../records/request.ts'
import { findSession } from '../records/session.ts'
import { keptAt, readsWords } from '../records/session-words.ts'
import { presentTo } from '../requests/present.ts'
import { presentSent } from './messages.ts'

/** Past its prefix, an id of any kind sorts by time. */
const timeOf = (id: string): string => id.slice(id.indexOf('_'))

export async function getTimeline(
  ctx: Context,
  actor: PersonActor,
  sessionId: string,
  { limit, cursor }: PageQuery,
): Promise<Page<TimelineItem>> {
  const { agent } = await findSession(ctx.db, actor, sessionId)
  const before = readIdCursor(cursor)
  const of = (prefix: string): { sessionId: string; id?: { lt: string } } =>
    before ? { sessionId, id: { lt: prefix + timeOf(before) } } : { sessionId }
  const page = { orderBy: { id: 'desc' }, take: limit + 1 } as const
  const [calls, requests, entries] = await Promise.all([
    ctx.db.call.findMany({ where: of('cal'), include: { request: { include: WITH_AGENT } }, ...page }),
    ctx.db.request.findMany({
      where: { ...of('req'), kind: { notIn: ['call', 'turn'] } },
      include: WITH_AGENT,
      ...page,
    }),
    ctx.db.sessionEntry.findMany({ where: { ...of('ent'), kind: { not: 'plan' }, ...keptAt(ctx.now()) }, ...page }),
  ])
  const present = await presentTo(ctx, actor, [...requests, ...calls.flatMap(({ request }) => request ?? [])])
  const base = ({ id, createdAt }: { id: string; createdAt: Date }): Pick<TimelineItem, 'id' | 'at'> => ({
    id,
    at: createdAt.toISOString(),
  })
  const items = [
    ...calls.map((row): TimelineItem => {
      const { decision, reason, risk, outcome, error, request } = row
      const call = { decision, reason: maskSecrets(reason), risk_level: risk, outcome, error }
      return { ...base(row), type: 'call', text: row.summary, call, request: request ? present(request) : undefined }
    }),
    ...requests.map((row): TimelineItem => ({ ...base(row), type: 'request', text: null, request: present(row) })),
    ...entries.map(
      (row): TimelineItem => ({
        ...base(row),
        type: row.kind as TimelineItem['type'],
        text: readsWords(actor.id, agent) ? row.text : null,
        status: row.kind === 'message' || row.kind === 'notice' ? presentSent(row).status : undefined,
      }),
    ),
  ]
  items.sort((a, b) => (timeOf(a.id) < timeOf(b.id) ? 1 : -1))
  return toPage(items, limit, (item) => item)
}
