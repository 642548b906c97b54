import { type Placement, reroute } from '../../../core/decisions/moves.ts'
import { type ActorOrSystem, SYSTEM } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import { type RequestRow, WITH_AGENT } from '../records/request.ts'
import { lockAllAgents, type Tx } from '../transaction.ts'
import { placedOf } from './waiting.ts'

interface Move {
  type: 'request.assigned' | 'request.escalated'
  actor: ActorOrSystem
  comment?: string | undefined
}

/** The wait before it escalates starts again when it reaches someone new. */
export async function reassign(tx: Tx, row: RequestRow, to: Placement, { type, actor, comment }: Move): Promise<void> {
  const fresh = actor.type === 'person' || to.assigneeIds.some((id) => !row.assigneeIds.includes(id))
  await tx.db.request.update({ where: { id: row.id }, data: { ...to, routedAt: fresh ? tx.now : undefined } })
  tx.audit({
    type,
    actor,
    agentId: row.agentId,
    session: row.sessionName,
    requestId: row.id,
    data: { assignee_ids: to.assigneeIds, previous_ids: row.assigneeIds, reason: to.routeReason, comment },
  })
  tx.notify('request', row.id, row.agentId)
}

/** Routes open requests again after the team changed. One that had nobody left to escalate to may have someone now. */
export async function reroutePending(tx: Tx, agentId?: string): Promise<void> {
  const open = await tx.sql<{ id: string }>`
    SELECT id FROM requests
    WHERE settled_at IS NULL AND expires_at > ${tx.now} AND agent_id = coalesce(${agentId ?? null}, agent_id)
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

/** For a caller that holds no agent's lock. A request that is being made is either seen here, or sees the change. */
export async function rerouteAll(tx: Tx): Promise<void> {
  await lockAllAgents(tx)
  await reroutePending(tx)
}
