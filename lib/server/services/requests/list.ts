import type { Page } from '../../../contract/common.ts'
import type { RequestFilter } from '../../../contract/request-operations.ts'
import { type BeckonRequest, urgencySchema } from '../../../contract/requests.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import type { Context } from '../../context.ts'
import type { Prisma } from '../../db/prisma/client.ts'
import { containing } from '../../db/sql.ts'
import { type Actor, type PersonActor, visibleTo } from '../actor.ts'
import { toPage } from '../paging.ts'
import { type RequestRow, WITH_AGENT } from '../records/request.ts'
import { spellingsOf } from '../records/session.ts'
import { ORDERS } from './orders.ts'
import { presentTo } from './present.ts'

type Where = Prisma.RequestWhereInput

function withStatus(status: RequestFilter['status'], now: Date): Where {
  if (status === 'pending') return openAt(now)
  if (status === 'settled') return { NOT: openAt(now) }
  if (status === 'expired') return { OR: [{ status }, { settledAt: null, NOT: openAt(now) }] }
  return { status }
}

const snoozedBy = (actor: Actor, now: Date): Prisma.SnoozeWhereInput => ({ personId: actor.id, until: { gt: now } })

/** A finished turn is listed for its owner alone, and only until it clears. */
const ownTurns = (actor: Actor): Where => ({
  OR: [{ kind: { not: 'turn' } }, { settledAt: null, assigneeIds: { has: actor.id } }],
})

function matching(actor: Actor, filter: RequestFilter, now: Date): Where[] {
  const words = filter.q?.toLowerCase().split(/\s+/).filter(Boolean) ?? []
  return [
    visibleTo(actor, filter.agent_id),
    ownTurns(actor),
    withStatus(filter.status, now),
    {
      dimension: filter.dimension,
      sessionName: filter.session && { in: spellingsOf(filter.session) },
      urgency: filter.urgency && urgencySchema.options.indexOf(filter.urgency),
      assigneeIds: filter.for === 'me' && actor.type === 'person' ? { has: actor.id } : undefined,
      snoozes: filter.snoozed && { [filter.snoozed === 'hide' ? 'none' : 'some']: snoozedBy(actor, now) },
    },
    ...words.map((word) => ({ searchText: containing(word) })),
  ]
}

export async function listRequests(ctx: Context, actor: Actor, filter: RequestFilter): Promise<Page<BeckonRequest>> {
  const now = ctx.now()
  const { stretches, cursorOf } = ORDERS[filter.order]
  const rows: RequestRow[] = []
  for (const { where, orderBy } of stretches(filter, now)) {
    const take = filter.limit + 1 - rows.length
    if (take === 0) break
    // One that is settled between two reads must not come twice.
    const AND = [...matching(actor, filter, now), where, { id: { notIn: rows.map(({ id }) => id) } }]
    rows.push(...(await ctx.db.request.findMany({ where: { AND }, include: WITH_AGENT, take, orderBy })))
  }
  return toPage(rows, filter.limit, await presentTo(ctx, actor, rows), cursorOf)
}

export async function countRequests(
  ctx: Context,
  actor: PersonActor,
): Promise<{ all: number; mine: number; snoozed: number }> {
  const now = ctx.now()
  const count = (where: Where): Promise<number> =>
    ctx.db.request.count({ where: { AND: [openAt(now), ownTurns(actor), where] } })
  const awake = { snoozes: { none: snoozedBy(actor, now) } }
  const [all, mine, snoozed] = await Promise.all([
    count(awake),
    count({ ...awake, assigneeIds: { has: actor.id } }),
    count({ snoozes: { some: snoozedBy(actor, now) } }),
  ])
  return { all, mine, snoozed }
}
