import type { EventType } from '../../../contract/events.ts'
import { parseJson } from '../../../contract/json.ts'
import type { Context } from '../../context.ts'
import type { Channel, Delivery, Prisma } from '../../db/prisma/client.ts'
import { eventMessage, mergeMessages, requestMessage } from '../../notify/message.ts'
import type { Message, Payload } from '../../notify/types.ts'
import { loadRelevance } from '../notifications/relevance.ts'
import type { Outgoing } from './send.ts'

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
export async function compose(ctx: Context, { kind }: Channel, due: readonly Delivery[]): Promise<Composed[]> {
  if (kind === 'webhook') return due.map((row) => ({ ...row, message: null, deliveries: [row] }))
  const relevance = await loadRelevance(ctx, ctx.db, due)
  const agents = await ctx.db.agent.findMany({ select: { id: true, name: true } })
  const messageOf = (row: Delivery): Message => {
    const request = relevance.requestOf(row)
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
  return [...new Map(wanted.map((row) => [audienceOf(row), row])).values()].map((last) => {
    const deliveries = wanted.filter((row) => audienceOf(row) === audienceOf(last))
    // A request is told once, as it stands now, however much has happened to it.
    const latest = [...new Map(deliveries.map((row) => [row.requestId ?? row.id, row])).values()]
    return { ...last, message: mergeMessages(latest.map(messageOf), `${ctx.publicUrl}/inbox`), deliveries }
  })
}
