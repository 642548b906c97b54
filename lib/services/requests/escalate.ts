import type { Context } from '../../platform/context.ts'
import { canAct, isAway } from '../../rules/mandates.ts'
import { type Colleague, canDecide, knowsTopic } from '../../rules/routing.ts'
import { SYSTEM } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import { type Tx, transact } from '../transaction.ts'
import { reassign } from './reroute.ts'
import { type RequestRow, routableOf, WITH_AGENT } from './row.ts'

const BATCH = 100

/** Someone who has not been asked: with the authority, or for a question with its topic, or else the agent's owner. */
function nextQualified(row: RequestRow, people: readonly Colleague[], now: Date): Colleague | undefined {
  const request = routableOf(row)
  const free = people.filter(
    (person) =>
      person.role !== 'admin' &&
      !row.assigneeIds.includes(person.id) &&
      !isAway(person, now) &&
      canDecide(person, people, request, now),
  )
  const preferred =
    free.find((person) => knowsTopic(person, request.topic)) ?? free.find(({ id }) => id === request.ownerId)
  return preferred ?? (request.dimension === 'authority' ? free[0] : undefined)
}

/** The admins. Those who have it now keep it too, where the admins could not settle it by themselves. */
function lastResort(row: RequestRow, people: readonly Colleague[], now: Date): string[] {
  const admins = people.filter((person) => canAct(person) && person.role === 'admin' && !isAway(person, now))
  const suffice = row.approvalsRequired === 1 && admins.some((admin) => canDecide(admin, people, routableOf(row), now))
  return [...new Set([...(suffice ? [] : row.assigneeIds), ...admins.map(({ id }) => id)])]
}

async function escalate(tx: Tx, row: RequestRow, people: readonly Colleague[]): Promise<void> {
  // A request for two people went to everyone qualified from the start.
  const first = row.routeReason !== 'escalated' && row.approvalsRequired === 1
  const next = first ? nextQualified(row, people, tx.now) : undefined
  const assigneeIds = next ? [next.id] : lastResort(row, people, tx.now)
  if (assigneeIds.some((id) => !row.assigneeIds.includes(id)))
    await reassign(tx, SYSTEM, row, { assigneeIds, routeReason: 'escalated' })
  if (!next) await tx.db.request.update({ where: { id: row.id }, data: { escalationEndedAt: tx.now } })
}

async function escalateBatch(tx: Tx): Promise<number> {
  const due = await tx.db.$queryRaw<{ id: string }[]>`
    SELECT id FROM requests
    WHERE settled_at IS NULL AND expires_at > ${tx.now}
      AND routed_at <= ${tx.now}::timestamptz - (SELECT make_interval(secs => escalate_after_seconds) FROM team)
      AND (escalation_ended_at IS NULL OR escalation_ended_at < routed_at)
    LIMIT ${BATCH} FOR NO KEY UPDATE SKIP LOCKED`
  if (due.length === 0) return 0
  const people = await loadColleagues(tx.sql)
  const rows = await tx.db.request.findMany({ where: { id: { in: due.map(({ id }) => id) } }, include: WITH_AGENT })
  for (const row of rows) await escalate(tx, row, people)
  return rows.length
}

/** Moves each request that has waited too long on to the next qualified person, and after them to the admins. */
export async function escalateUnanswered(ctx: Context): Promise<void> {
  for (let more = true; more && !ctx.bus.closed; ) more = (await transact(ctx, escalateBatch)) === BATCH
}
