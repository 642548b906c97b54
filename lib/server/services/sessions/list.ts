import type { Page } from '../../../contract/common.ts'
import { notFound } from '../../../contract/errors.ts'
import type { QueryOf } from '../../../contract/operation.ts'
import type * as operations from '../../../contract/session-operations.ts'
import type { ChangedFile, Session } from '../../../contract/sessions.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import { maskSecrets, maskTokens } from '../../../core/proof/mask.ts'
import { shorten } from '../../../core/wording/clip.ts'
import type { Context } from '../../context.ts'
import type { Prisma } from '../../db/prisma/client.ts'
import { type Actor, visibleTo } from '../actor.ts'
import { newestFirst, toPage } from '../paging.ts'
import { activeAt, GRANT_DETAILS, presentGrant } from '../records/grant.ts'
import { bodyOf } from '../records/request.ts'
import { idleEnd, isLive, levelOf, liveAt, rootOf, UNNAMED } from '../records/session.ts'
import { keptAt, labelOf, readsWords } from '../records/session-words.ts'

/** The timeline has the whole of it. */
const LISTED_MESSAGE_LENGTH = 2000

const latest = { orderBy: { id: 'desc' }, take: 1 } as const

/** Joined into one statement, however many sessions there are. */
const details = ({ db }: Context, now: Date, files: boolean) =>
  ({
    agent: { select: { id: true, name: true, ownerId: true, level: true } },
    calls: { select: { summary: true, createdAt: true }, ...latest },
    entries: { where: { kind: { in: ['turn', 'progress'] }, ...keptAt(now) }, select: { text: true }, ...latest },
    requests: {
      where: openAt(now),
      select: { id: true, kind: true, body: true, assigneeIds: true, createdAt: true },
      orderBy: { id: 'asc' },
    },
    grants: { where: { ...activeAt(db, now), lasts: 'session' }, include: GRANT_DETAILS, orderBy: { id: 'asc' } },
    changes: { select: { totals: true, files } },
  }) satisfies Prisma.SessionInclude
type Row = Prisma.SessionGetPayload<{ include: ReturnType<typeof details> }>

/** What holds a session up comes first. A change of level is only offered, and nothing waits for it. */
const awaitedBy = ({ requests }: Row): Row['requests'] =>
  requests
    .filter(({ kind }) => kind !== 'turn')
    .sort((a, b) => Number(a.kind === 'restore') - Number(b.kind === 'restore'))

function stateOf(row: Row, lastSettledAt: Date | null | undefined, now: Date): [Session['state'], Date] {
  if (!isLive(row, now)) return ['ended', row.endedAt ?? idleEnd(row)]
  const [awaited] = awaitedBy(row)
  if (awaited) return ['waiting', awaited.createdAt]
  const since = row.finishedAt ?? row.resumedAt ?? row.startedAt
  return [row.finishedAt ? 'finished' : 'working', lastSettledAt && lastSettledAt > since ? lastSettledAt : since]
}

async function presenter(ctx: Context, actor: Actor, rows: Row[], now: Date): Promise<(row: Row) => Session> {
  const settled = await ctx.db.request.groupBy({
    by: 'sessionId',
    where: { sessionId: { in: rows.map(({ id }) => id) }, kind: { not: 'turn' } },
    _max: { settledAt: true },
  })
  const lastSettled = new Map(settled.map(({ sessionId, _max }) => [sessionId, _max.settledAt]))
  return (row) => {
    const { agent, calls, entries, requests, changes } = row
    const mayRead = readsWords(actor.id, agent)
    const [state, since] = stateOf(row, lastSettled.get(row.id), now)
    return {
      ...labelOf(row, mayRead, now),
      agent: { id: agent.id, name: agent.name, owner_id: agent.ownerId },
      name: row.name,
      root: rootOf(row),
      state,
      state_since: since.toISOString(),
      last_message: (mayRead && entries[0] && shorten(entries[0].text, LISTED_MESSAGE_LENGTH)) || null,
      last_action: calls[0] ? { summary: calls[0].summary, at: calls[0].createdAt.toISOString() } : null,
      awaits: awaitedBy(row).map((request) => ({
        id: request.id,
        question: maskSecrets(bodyOf(request).question),
        mine: request.assigneeIds.includes(actor.id),
      })),
      turn_request_id: (actor.id === agent.ownerId && requests.find(({ kind }) => kind === 'turn')?.id) || null,
      paused: row.paused,
      level: levelOf(agent, row),
      grants: row.grants.map((grant) => ({ ...presentGrant(grant, now), scopes: grant.scopes.map(maskTokens) })),
      changes: changes && {
        ...(changes.totals as Omit<NonNullable<Session['changes']>, 'files'>),
        files: (changes.files as ChangedFile[] | undefined) ?? [],
      },
      started_at: row.startedAt.toISOString(),
      last_seen_at: row.lastSeenAt.toISOString(),
    }
  }
}

export async function listSessions(
  ctx: Context,
  actor: Actor,
  query: QueryOf<typeof operations.listSessions>,
): Promise<Page<Session>> {
  const now = ctx.now()
  const { after, page } = newestFirst(query)
  const life = query.ended === 'true' ? { NOT: liveAt(now) } : liveAt(now)
  const rows = await ctx.db.session.findMany({
    where: { ...after, ...life, ...visibleTo(actor, query.agent_id), name: { not: UNNAMED } },
    include: details(ctx, now, false),
    ...page,
  })
  return toPage(rows, query.limit, await presenter(ctx, actor, rows, now))
}

export async function getSession(ctx: Context, actor: Actor, id: string): Promise<Session> {
  const now = ctx.now()
  const where = { id, ...visibleTo(actor), name: { not: UNNAMED } }
  const row = await ctx.db.session.findFirst({ where, include: details(ctx, now, true) })
  if (!row) throw notFound('session', id)
  return (await presenter(ctx, actor, [row], now))(row)
}
