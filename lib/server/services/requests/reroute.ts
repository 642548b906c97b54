import { escalate, type Placement, reroute } from '../../../core/decisions/moves.ts'
import type { Context } from '../../context.ts'
import { Prisma } from '../../db/prisma/client.ts'
import { type ActorOrSystem, SYSTEM } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import { aboutRequest, placedOf, type RequestRow, WITH_AGENT } from '../records/request.ts'
import { type Tx, transact } from '../transaction.ts'

interface Move {
  type: 'request.assigned' | 'request.escalated'
  actor: ActorOrSystem
  comment?: string | undefined
}

/** The wait before it escalates starts again when it reaches someone new. */
export async function reassign(tx: Tx, row: RequestRow, to: Placement, { type, actor, comment }: Move): Promise<void> {
  const fresh = actor.type === 'person' || to.assigneeIds.some((id) => !row.assigneeIds.includes(id))
  await tx.db.request.update({ where: { id: row.id }, data: { ...to, routedAt: fresh ? tx.now : undefined } })
  const data = { assignee_ids: to.assigneeIds, previous_ids: row.assigneeIds, reason: to.routeReason, comment }
  tx.audit({ type, actor, ...aboutRequest(row), data })
  tx.notify('request', row.id, row.agentId)
}

/** Routes open requests again after the team changed. One that had nobody left to escalate to may have someone now. */
export async function reroutePending(tx: Tx, agentId?: string): Promise<void> {
  const open = await tx.sql<{ id: string }>`
    SELECT id FROM requests
    WHERE settled_at IS NULL AND expires_at > ${tx.now} AND kind NOT IN ('turn', 'plan')
      AND agent_id = coalesce(${agentId ?? null}, agent_id)
    ORDER BY id FOR NO KEY UPDATE`
  const where = { id: { in: open.map(({ id }) => id) } }
  const reopened = await tx.db.request.updateManyAndReturn({
    select: { id: true, agentId: true },
    where: { ...where, escalationEndedAt: { not: null } },
    data: { escalationEndedAt: null },
  })
  for (const row of reopened) tx.notify('request', row.id, row.agentId)
  const people = await loadColleagues(tx.sql)
  for (const row of await tx.db.request.findMany({ where, include: WITH_AGENT })) {
    const to = reroute(placedOf(row), people, tx.now)
    const same =
      to.routeReason === row.routeReason && `${to.assigneeIds.toSorted()}` === `${row.assigneeIds.toSorted()}`
    if (!same) await reassign(tx, row, to, { type: 'request.assigned', actor: SYSTEM })
  }
}

const BATCH = 100

const mayEscalate = (now: Date): Prisma.Sql => Prisma.sql`
  FROM requests WHERE settled_at IS NULL AND expires_at > ${now} AND kind NOT IN ('turn', 'plan')
    AND (escalation_ended_at IS NULL OR escalation_ended_at < routed_at)`

async function escalateBatch(tx: Tx): Promise<number> {
  const due = await tx.sql<{ id: string }>`
    SELECT id ${mayEscalate(tx.now)}
      AND routed_at <= ${tx.now}::timestamptz - (SELECT make_interval(secs => escalate_after_seconds) FROM team)
    LIMIT ${BATCH} FOR NO KEY UPDATE SKIP LOCKED`
  if (due.length === 0) return 0
  const people = await loadColleagues(tx.sql)
  const rows = await tx.db.request.findMany({ where: { id: { in: due.map(({ id }) => id) } }, include: WITH_AGENT })
  for (const row of rows) {
    const { to, last } = escalate(placedOf(row), people, tx.now)
    if (to) await reassign(tx, row, to, { type: 'request.escalated', actor: SYSTEM })
    if (last) await tx.db.request.update({ where: { id: row.id }, data: { escalationEndedAt: tx.now } })
  }
  return rows.length
}

/** Moves overdue requests on to the next qualified person, and after them to the admins. Returns when the next is due. */
export async function escalateUnanswered(ctx: Context): Promise<Date | null | undefined> {
  for (let more = true; more && !ctx.stopping.aborted; ) more = (await transact(ctx, escalateBatch)) === BATCH
  const [next] = await ctx.sql<{ at: Date | null }>`
    SELECT min(routed_at) + (SELECT make_interval(secs => escalate_after_seconds) FROM team) AS at ${mayEscalate(ctx.now())}`
  return next?.at
}
