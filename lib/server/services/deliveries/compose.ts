import type { EventType } from '../../../contract/events.ts'
import { parseJson } from '../../../contract/json.ts'
import { urgencySchema } from '../../../contract/requests.ts'
import type { Context } from '../../context.ts'
import type { Channel, Delivery, Prisma } from '../../db/prisma/client.ts'
import { eventMessage, mergeMessages, requestMessage } from '../../notify/message.ts'
import type { Message, Payload } from '../../notify/types.ts'
import { loadRelevance } from '../notifications/relevance.ts'
import type { Outgoing } from './send.ts'

/** The Slack app gives so many requests of a burst a card each. The rest become one message. */
const MAX_CARDS = 5

/** One message, and the deliveries that it fulfils. */
type Composed = Outgoing & { deliveries: Delivery[] }

export async function updatePending(
  ctx: Context,
  rows: readonly Delivery[],
  data: Prisma.DeliveryUpdateManyMutationInput,
): Promise<void> {
  if (rows.length > 0)
    await ctx.db.delivery.updateMany({ where: { id: { in: rows.map(({ id }) => id) }, status: 'pending' }, data })
}

/**
 * A webhook gets every event by itself. People get one message each, of what still matters now; the rest is skipped
 * or put off.
 */
export async function compose(
  ctx: Context,
  { kind, workspaceId, addedById }: Channel,
  due: readonly Delivery[],
): Promise<Composed[]> {
  if (kind === 'webhook') return due.map((row) => ({ ...row, message: null, deliveries: [row] }))
  const relevance = await loadRelevance(ctx, ctx.db, due)
  const agents = await ctx.db.agent.findMany({ select: { id: true, name: true } })
  // An admin can lead a channel for anyone to themselves. A browser or a Slack link is always the person's own doing.
  const isOwn = (personId: string | null): boolean => kind === 'push' || workspaceId !== null || addedById === personId
  const told = await relevance.withSessions(({ personId }) => (isOwn(personId) ? personId : null))
  const messageOf = (row: Delivery): Message => {
    const request = told(row)
    if (request) return requestMessage(row.type as EventType, request)
    const payload: Payload = parseJson(row.payload)
    return eventMessage(row.type as EventType, payload, agents.find(({ id }) => id === payload.data.agent_id)?.name)
  }
  const [wanted = [], held = [], dropped = []] = ['send', 'hold', 'drop'].map((step) =>
    due.filter((row) => relevance.stepFor(row) === step),
  )
  await updatePending(ctx, dropped, { status: 'skipped', dueAt: null, error: null })
  const heldUntil = (row: Delivery): number => relevance.heldUntil(row).getTime()
  for (const time of new Set(held.map(heldUntil))) {
    const rows = held.filter((row) => heldUntil(row) === time)
    await updatePending(ctx, rows, { dueAt: new Date(time) })
  }
  const audienceOf = (row: Delivery): string => row.personId ?? row.refused.join()
  // A request is told once, as it stands now, however much has happened to it.
  const latestOf = (rows: Delivery[]): Delivery[] => [
    ...new Map(rows.map((row) => [row.requestId ?? row.id, row])).values(),
  ]
  const merge = (last: Delivery, deliveries: Delivery[]): Composed => ({
    ...last,
    message: mergeMessages(latestOf(deliveries).map(messageOf), `${ctx.publicUrl}/inbox`),
    deliveries,
  })
  const rank = (row: Delivery): number => urgencySchema.options.indexOf(relevance.requestOf(row)?.urgency ?? 'low')
  return [...new Map(wanted.map((row) => [audienceOf(row), row])).values()].flatMap((last) => {
    const all = wanted.filter((row) => audienceOf(row) === audienceOf(last))
    const waiting = workspaceId ? latestOf(all).filter((row) => relevance.requestOf(row)?.status === 'pending') : []
    const cards = waiting
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, MAX_CARDS)
      .map((row) => ({
        ...merge(
          row,
          all.filter(({ requestId }) => requestId === row.requestId),
        ),
        subject: { type: row.type, requestId: row.requestId ?? '', personId: row.personId },
      }))
    const rest = all.filter((row) => !cards.some(({ deliveries }) => deliveries.includes(row)))
    return rest.length > 0 ? [...cards, merge(last, rest)] : cards
  })
}
