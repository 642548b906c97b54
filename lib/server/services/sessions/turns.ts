import { stringifyJson } from '../../../contract/json.ts'
import type { Context } from '../../context.ts'
import type { Session } from '../../db/prisma/client.ts'
import { type ActorOrSystem, type PersonActor, SYSTEM } from '../actor.ts'
import { toPayload } from '../commit/deliveries.ts'
import type { RequestRow } from '../records/request.ts'
import { KEPT_MS } from '../records/session-words.ts'
import { insertRequest } from '../requests/insert.ts'
import { withdrawRequests } from '../requests/settle.ts'
import type { AgentTx } from '../transaction.ts'
import { addEntry } from './entries.ts'

/** How long the owner has to show that they are there, by typing or by using the dashboard, before they are notified. */
const QUIET_MS = { atTerminal: 30_000, elsewhere: 5000 }

const clearTurn = (tx: AgentTx, actor: ActorOrSystem, session: Session, why: string): Promise<void> =>
  withdrawRequests(tx, actor, { sessionId: session.id, kind: 'turn' }, why)

/** A session that had finished is at work again, so its card clears. */
export async function resumeWork(tx: AgentTx, session: Session): Promise<Session> {
  if (session.finishedAt === null) return session
  await clearTurn(tx, SYSTEM, session, 'The session went on.')
  tx.notify('session', session.id, session.agentId)
  return tx.db.session.update({ where: { id: session.id }, data: { finishedAt: null, resumedAt: tx.now } })
}

/** A turn is in no event, so that no team channel or webhook hears of it. Its owner is alerted from here. */
async function alertOwner(tx: AgentTx, session: Session, card: RequestRow): Promise<void> {
  const personId = card.agent.ownerId
  const reachable = { enabled: true, personal: true, OR: [{ personId }, { personId: null }] }
  if ((await tx.db.channel.count({ where: reachable })) === 0) return
  const start = await tx.db.sessionEntry.findFirst({
    where: { sessionId: session.id, kind: { in: ['prompt', 'message'] } },
    select: { kind: true },
    orderBy: { id: 'desc' },
  })
  const dueAt = new Date(tx.now.getTime() + QUIET_MS[start?.kind === 'prompt' ? 'atTerminal' : 'elsewhere'])
  const type = 'request.created'
  const about = { type, actor: SYSTEM, agentId: card.agentId, requestId: card.id } as const
  const payload = stringifyJson(toPayload(about, tx.now, tx.ctx.publicUrl))
  await tx.db.alert.create({ data: { requestId: card.id, personId, type, payload, dueAt } })
  tx.notify('delivery', null)
}

/** Ends a turn with its last message. It is a card for the owner, unless their next instruction is already waiting. */
export async function finishTurn(
  tx: AgentTx,
  agent: RequestRow['agent'],
  session: Session,
  text: string,
): Promise<void> {
  const sessionId = session.id
  if (session.finishedAt) {
    const last = await tx.db.sessionEntry.findFirst({ where: { sessionId, kind: 'turn' }, orderBy: { id: 'desc' } })
    if (text === '' || last?.text === text) return
    await clearTurn(tx, SYSTEM, session, 'The session finished another turn.')
  }
  await tx.db.session.update({ where: { id: sessionId }, data: { finishedAt: tx.now } })
  const queued = await tx.db.sessionEntry.count({ where: { sessionId, kind: 'message', deliveredAt: null } })
  const body = {
    dimension: 'information',
    question: 'Finished its turn',
    session: session.name,
    timeout_ms: KEPT_MS,
  } as const
  const card = queued > 0 ? null : await insertRequest(tx, SYSTEM, { kind: 'turn', body, agent, session })
  await addEntry(tx, session, { kind: 'turn', text, requestId: card?.id ?? null })
  if (card) await alertOwner(tx, session, card)
}

export async function markTurnsSeen(ctx: Context, actor: PersonActor, ids: string[]): Promise<Record<string, never>> {
  await ctx.sql`
    DELETE FROM alerts a USING requests r
    WHERE a.person_id = ${actor.id} AND a.request_id = ANY (${ids}::text[]) AND r.id = a.request_id AND r.kind = 'turn'`
  return {}
}
