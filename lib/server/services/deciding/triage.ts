import { BeckonError, invalidField } from '../../../contract/errors.ts'
import type { BeckonRequest, HandOver } from '../../../contract/requests.ts'
import { DEFAULT_TIMEOUT_MS, isOpen } from '../../../core/decisions/deadlines.ts'
import { canAdvance, moveTo, type Placed } from '../../../core/decisions/moves.ts'
import { type Colleague, canDecide, findColleague } from '../../../core/decisions/routing.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import { reviewHeld } from '../notifications/alerts.ts'
import { aboutRequest, bodyOf, findRequest, placedOf, type RequestRow } from '../records/request.ts'
import { isOwnersCard } from '../records/session-words.ts'
import { presentOne } from '../requests/present.ts'
import { reassign } from '../requests/reroute.ts'
import { type Tx, transact } from '../transaction.ts'
import { alreadySettled } from './decide.ts'

/** A snoozed request comes back at least this long before its deadline, or halfway there if that is sooner. */
const TIME_TO_DECIDE_MS = 5 * 60_000

async function changeOpen(
  ctx: Context,
  actor: PersonActor,
  id: string,
  change: (tx: Tx, row: RequestRow) => Promise<void>,
): Promise<BeckonRequest> {
  requireMember(actor)
  await transact(ctx, async (tx) => {
    // An escalation, or a change of the team, is either seen here or waits and sees this.
    await tx.sql`SELECT 1 FROM requests WHERE id = ${id} FOR NO KEY UPDATE`
    const row = await findRequest(tx.sql, actor, id)
    if (!isOpen(row, tx.now)) throw alreadySettled(ctx, row)
    await change(tx, row)
    tx.notify('request', id, row.agentId)
  })
  return presentOne(ctx, actor, await findRequest(ctx.sql, actor, id))
}

export function snoozeRequest(
  ctx: Context,
  actor: PersonActor,
  id: string,
  wanted: string | null,
): Promise<BeckonRequest> {
  return changeOpen(ctx, actor, id, async (tx, row) => {
    const deadline = row.expiresAt.getTime()
    const latest = deadline - Math.min(TIME_TO_DECIDE_MS, (deadline - tx.now.getTime()) / 2)
    const until = wanted === null ? tx.now : new Date(Math.min(Date.parse(wanted), latest))
    const key = { requestId: id, personId: actor.id }
    await tx.db.snooze.upsert({ where: { requestId_personId: key }, create: { ...key, until }, update: { until } })
    await reviewHeld(tx, key)
    const data = { until: wanted && until.toISOString() }
    if (row.kind !== 'turn') tx.audit({ type: 'request.snoozed', actor, ...aboutRequest(row), data })
  })
}

export function extendRequest(ctx: Context, actor: PersonActor, id: string): Promise<BeckonRequest> {
  return changeOpen(ctx, actor, id, async (tx, row) => {
    if (bodyOf(row).timeout_ms !== undefined)
      throw new BeckonError('conflict', 'The agent set this deadline itself, so it cannot be moved.')
    const expiresAt = new Date(tx.now.getTime() + DEFAULT_TIMEOUT_MS)
    const { count } = await tx.db.request.updateMany({ where: { id, settledAt: null }, data: { expiresAt } })
    // Judged with the row locked, so no reader can have been told that it expired.
    if (count === 0 || !isOpen(row, ctx.now())) throw new BeckonError('already_settled', 'This request has just ended.')
    const data = { expires_at: expiresAt.toISOString() }
    tx.audit({ type: 'request.extended', actor, ...aboutRequest(row), data })
  })
}

function whyNot(person: Colleague, people: Colleague[], request: Placed, now: Date): string {
  if (!canDecide(person, people, request, now))
    return `${person.name} could not decide this request. Pick someone whose role and authority cover it.`
  if (!canAdvance(person, people, request, now))
    return `The approval of ${person.name} already counts. Pick someone who can give the second.`
  return `${person.name} is away, with no stand-in who could decide this request. Pick someone else.`
}

export function assignRequest(
  ctx: Context,
  actor: PersonActor,
  id: string,
  input: { to: string; comment?: string | undefined },
): Promise<BeckonRequest> {
  return changeOpen(ctx, actor, id, async (tx, row) => {
    if (isOwnersCard(row))
      throw new BeckonError('conflict', 'This is for the owner of the agent alone, and cannot be handed on.')
    const people = await loadColleagues(tx.sql)
    const person = findColleague(people, input.to)
    if (!person) throw invalidField('to', 'Nobody has this id or email.')
    const request = placedOf(row)
    const to = moveTo([person], 'handed_over', request, people, tx.now)
    if (!to) throw invalidField('to', whyNot(person, people, request, tx.now))
    const comment = maskSecrets(input.comment?.trim() ?? '') || undefined
    await reassign(tx, row, to, { type: 'request.assigned', actor, comment })
    const handOver: HandOver = { by: { id: actor.id, name: actor.name }, comment: comment ?? null }
    await tx.db.request.update({ where: { id }, data: { handOver: JSON.stringify(handOver) } })
    // A snooze from before the hand-over must not hide it from its new assignees.
    await tx.db.snooze.deleteMany({ where: { requestId: id, personId: { in: to.assigneeIds } } })
  })
}
