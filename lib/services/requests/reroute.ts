import { isAway } from '../../rules/mandates.ts'
import { canDecide, type Routing, routeRequest } from '../../rules/routing.ts'
import { openAt } from '../../rules/silence.ts'
import { type Cause, SYSTEM } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import type { Tx } from '../transaction.ts'
import { type RequestRow, routableOf, WITH_AGENT } from './row.ts'

export async function reassign(tx: Tx, actor: Cause, row: RequestRow, routing: Routing): Promise<void> {
  await tx.db.request.update({ where: { id: row.id }, data: { ...routing, routedAt: tx.now } })
  tx.audit({
    type: routing.routeReason === 'escalated' ? 'request.escalated' : 'request.assigned',
    actor,
    agentId: row.agentId,
    session: row.sessionName,
    requestId: row.id,
    data: { assignee_ids: routing.assigneeIds, previous_ids: row.assigneeIds, reason: routing.routeReason },
  })
}

/** Routes open requests again after the team changed. One that was moved on stays while those people can decide it. */
export async function reroutePending(tx: Tx, agentId?: string): Promise<void> {
  const people = await loadColleagues(tx.sql)
  for (const row of await tx.db.request.findMany({ where: { agentId, ...openAt(tx.now) }, include: WITH_AGENT })) {
    const request = routableOf(row)
    const moved = row.routeReason === 'handed_over' || row.routeReason === 'escalated'
    const holders = people.filter(({ id }) => row.assigneeIds.includes(id))
    if (moved && holders.every((person) => canDecide(person, people, request, tx.now) && !isAway(person, tx.now)))
      continue
    const routing = routeRequest(request, people, tx.now)
    const same = routing.routeReason === row.routeReason && routing.assigneeIds.join() === row.assigneeIds.join()
    if (!same) await reassign(tx, SYSTEM, row, routing)
  }
}
