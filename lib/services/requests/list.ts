import { NOT_A_CURSOR, type Page } from '../../contract/common.ts'
import { invalidField } from '../../contract/errors.ts'
import type { RequestFilter } from '../../contract/request-operations.ts'
import { type BeckonRequest, urgencySchema } from '../../contract/requests.ts'
import type { Context } from '../../platform/context.ts'
import type { Prisma } from '../../platform/prisma/client.ts'
import { containing } from '../../platform/sql.ts'
import { openAt } from '../../rules/silence.ts'
import { type Actor, type PersonActor, visibleTo } from '../actor.ts'
import { newestFirst, toPage } from '../paging.ts'
import { presentTo } from './present.ts'
import { type RequestRow, WITH_AGENT } from './row.ts'

type Where = Prisma.RequestWhereInput

function withStatus(status: RequestFilter['status'], now: Date): Where {
  if (status === 'pending') return openAt(now)
  if (status === 'settled') return { NOT: openAt(now) }
  if (status === 'expired') return { OR: [{ status }, { settledAt: null, NOT: openAt(now) }] }
  return { status }
}

const snoozedBy = (actor: Actor, now: Date): Prisma.SnoozeWhereInput => ({ personId: actor.id, until: { gt: now } })

function matching(actor: Actor, filter: RequestFilter, now: Date): Where[] {
  const words = filter.q?.toLowerCase().split(/\s+/).filter(Boolean) ?? []
  return [
    visibleTo(actor, filter.agent_id),
    withStatus(filter.status, now),
    {
      dimension: filter.dimension,
      sessionName: filter.session,
      urgency: filter.urgency && urgencySchema.options.indexOf(filter.urgency),
      assigneeIds: filter.for === 'me' && actor.type === 'person' ? { has: actor.id } : undefined,
      snoozes: filter.snoozed && { [filter.snoozed === 'hide' ? 'none' : 'some']: snoozedBy(actor, now) },
    },
    ...words.map((word) => ({ searchText: containing(word) })),
  ]
}

const triageCursor = (row: RequestRow): string => `${row.urgency}.${row.expiresAt.getTime()}.${row.id}`

function afterTriageCursor(cursor: string): Where {
  const [, rank, time, id] = /^(\d)\.(\d{1,14})\.(\w+)$/.exec(cursor) ?? []
  if (!id) throw invalidField('cursor', NOT_A_CURSOR)
  const [urgency, expiresAt] = [Number(rank), new Date(Number(time))]
  return {
    OR: [
      { urgency: { gt: urgency } },
      { urgency, expiresAt: { gt: expiresAt } },
      { urgency, expiresAt, id: { gt: id } },
    ],
  }
}

export async function listRequests(ctx: Context, actor: Actor, filter: RequestFilter): Promise<Page<BeckonRequest>> {
  const triage = filter.order === 'triage'
  const { after, page } = newestFirst(filter)
  const rows = await ctx.db.request.findMany({
    where: {
      AND: [...matching(actor, filter, ctx.now()), triage && filter.cursor ? afterTriageCursor(filter.cursor) : after],
    },
    include: WITH_AGENT,
    take: page.take,
    orderBy: triage ? [{ urgency: 'asc' }, { expiresAt: 'asc' }, { id: 'asc' }] : page.orderBy,
  })
  return toPage(rows, filter.limit, await presentTo(ctx, actor, rows), triage ? triageCursor : undefined)
}

export async function countRequests(
  ctx: Context,
  actor: PersonActor,
): Promise<{ all: number; mine: number; snoozed: number }> {
  const now = ctx.now()
  const count = (where: Where): Promise<number> => ctx.db.request.count({ where: { ...openAt(now), ...where } })
  const awake = { snoozes: { none: snoozedBy(actor, now) } }
  const [all, mine, snoozed] = await Promise.all([
    count(awake),
    count({ ...awake, assigneeIds: { has: actor.id } }),
    count({ snoozes: { some: snoozedBy(actor, now) } }),
  ])
  return { all, mine, snoozed }
}
