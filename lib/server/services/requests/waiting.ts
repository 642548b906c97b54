import type { HandOver } from '../../../contract/requests.ts'
import type { Placed } from '../../../core/decisions/moves.ts'
import { approvalsOf, type RequestRow, routableOf } from '../records/request.ts'

/** An open request as the rules for moving it see it. */
export function placedOf(row: RequestRow): Placed {
  const signed = approvalsOf(row)
  return {
    ...routableOf(row),
    // The first approver's edit may have added scopes, which the second must hold too.
    scopes: [...row.scopes, ...signed.flatMap(({ grant }) => grant?.scopes ?? [])],
    signed,
    assigneeIds: row.assigneeIds,
    routeReason: row.routeReason,
    movedToIds: row.movedToIds,
    ignoredByIds: row.ignoredByIds,
  }
}

/** It is between colleagues, so agents are never shown it. It lasts while the request is where it was handed. */
export const handOverOf = ({ handOver, routeReason }: RequestRow): HandOver | undefined =>
  handOver !== null && (routeReason === 'handed_over' || routeReason === 'escalated') ? JSON.parse(handOver) : undefined
