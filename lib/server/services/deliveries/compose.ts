import type { EventType } from '../../../contract/events.ts'
import { parseJson } from '../../../contract/json.ts'
import type { Context } from '../../context.ts'
import type { Delivery } from '../../db/prisma/client.ts'
import { eventMessage, mergeMessages, requestMessage } from '../../notify/message.ts'
import type { Message, Payload } from '../../notify/types.ts'
import { loadRelevance } from '../notifications/relevance.ts'
import type { Parcel } from './send.ts'

export interface Batch {
  parcel: Parcel
  deliveries: Delivery[]
}

export interface Composed {
  batches: Batch[]
  stale: string[]
  /** By the time at which to look again. */
  held: Map<number, string[]>
}

/** Programs get every event, each by itself. */
export function composeForProgram(due: readonly Delivery[]): Composed {
  return {
    batches: due.map((row) => ({ parcel: { ...row, message: null }, deliveries: [row] })),
    stale: [],
    held: new Map(),
  }
}

/** People get one message each, of what still matters at this moment. */
export async function composeForPeople(ctx: Context, due: readonly Delivery[]): Promise<Composed> {
  const relevance = await loadRelevance(ctx, ctx.db, due)
  const agents = await ctx.db.agent.findMany({ select: { id: true, name: true } })
  const messageOf = (row: Delivery): Message => {
    const request = relevance.requestOf(row)
    if (request) return requestMessage(row.type as EventType, request)
    const payload: Payload = parseJson(row.payload)
    return eventMessage(row.type as EventType, payload, agents.find(({ id }) => id === payload.data.agent_id)?.name)
  }
  const those = (verdict: string): Delivery[] => due.filter((row) => relevance.judge(row) === verdict)
  const wanted = those('send')
  const audienceOf = (row: Delivery): string => row.personId ?? row.refused.join()
  const batches = [...new Map(wanted.map((row) => [audienceOf(row), row])).values()].map((last) => {
    const deliveries = wanted.filter((row) => audienceOf(row) === audienceOf(last))
    // A request is told once, as it stands now, however much has happened to it.
    const latest = [...new Map(deliveries.map((row) => [row.requestId ?? row.id, row])).values()]
    return { parcel: { ...last, message: mergeMessages(latest.map(messageOf), `${ctx.publicUrl}/inbox`) }, deliveries }
  })
  const held: Composed['held'] = new Map()
  for (const row of those('hold')) {
    const time = relevance.heldUntil(row).getTime()
    held.set(time, [...(held.get(time) ?? []), row.id])
  }
  return { batches, stale: those('drop').map(({ id }) => id), held }
}
