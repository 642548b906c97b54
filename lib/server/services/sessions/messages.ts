import type { Page } from '../../../contract/common.ts'
import { BeckonError, invalidField } from '../../../contract/errors.ts'
import type { SentMessage, StoredMessage } from '../../../contract/session-operations.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import { sha256 } from '../../../core/proof/digest.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import type { Context } from '../../context.ts'
import type { SessionEntry } from '../../db/prisma/client.ts'
import type { PersonActor } from '../actor.ts'
import { newestFirst, type PageQuery, toPage } from '../paging.ts'
import { WITH_AGENT } from '../records/request.ts'
import { findSession, isLive } from '../records/session.ts'
import { keptAt, readsWords } from '../records/session-words.ts'
import { requireKeyLength } from '../requests/insert.ts'
import { settle } from '../requests/settle.ts'
import { type AgentTx, withAgentLock } from '../transaction.ts'
import { addEntry } from './entries.ts'

export const presentSent = ({ id, deliveredAt }: SessionEntry): SentMessage => ({
  id,
  status: deliveredAt ? 'delivered' : 'queued',
})

/** Queues the owner's words, which answer the card of a finished turn. The trail gets only their digest. */
export async function queueMessage(
  tx: AgentTx,
  actor: PersonActor,
  sessionId: string,
  words: string,
  { idempotencyKey, decisionDigest }: { idempotencyKey?: string | undefined; decisionDigest?: string },
): Promise<SentMessage> {
  const session = await findSession(tx.db, actor, sessionId)
  if (session.agent.ownerId !== actor.id)
    throw new BeckonError('forbidden', 'Only the owner of its agent can send a session a message.')
  const text = maskSecrets(words)
  const earlier = idempotencyKey && (await tx.db.sessionEntry.findFirst({ where: { sessionId, idempotencyKey } }))
  if (earlier && earlier.text !== text)
    throw invalidField('Idempotency-Key', 'This key was used with another text. Use a new key for a new message.')
  if (earlier) return presentSent(earlier)
  if (!isLive(session, tx.now)) throw new BeckonError('conflict', 'This session has ended, so no message can reach it.')

  const message = await addEntry(tx, session, { kind: 'message', text, idempotencyKey: idempotencyKey ?? null })
  const data = { message_id: message.id, digest: sha256(text) }
  tx.audit({ type: 'session.message_sent', actor, agentId: session.agentId, session: session.name, data })
  const where = { sessionId, kind: 'turn', ...openAt(tx.now) } as const
  const card = await tx.db.request.findFirst({ where, include: WITH_AGENT })
  if (card) await settle(tx, actor, card, { status: 'answered', source: 'human', by: actor }, decisionDigest)
  return presentSent(message)
}

export async function sendMessage(
  ctx: Context,
  actor: PersonActor,
  sessionId: string,
  text: string,
  idempotencyKey?: string,
): Promise<SentMessage> {
  requireKeyLength(idempotencyKey)
  const { agentId } = await findSession(ctx.db, actor, sessionId)
  return withAgentLock(ctx, agentId, (tx) => queueMessage(tx, actor, sessionId, text, { idempotencyKey }))
}

export async function listMessages(
  ctx: Context,
  actor: PersonActor,
  sessionId: string,
  query: PageQuery,
): Promise<Page<StoredMessage>> {
  const { agent } = await findSession(ctx.db, actor, sessionId)
  const { after, page } = newestFirst(query)
  const where = { sessionId, kind: 'message', ...after, ...keptAt(ctx.now()) } as const
  return toPage(await ctx.db.sessionEntry.findMany({ where, ...page }), query.limit, (row) => ({
    ...presentSent(row),
    text: readsWords(actor.id, agent) ? row.text : null,
    created_at: row.createdAt.toISOString(),
  }))
}
