import { BeckonError, invalid, invalidField } from '../../../contract/errors.ts'
import type { Answer, BeckonRequest } from '../../../contract/requests.ts'
import { messageTextSchema } from '../../../contract/sessions.ts'
import { isOpen } from '../../../core/decisions/deadlines.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { keepAnswer } from '../memory/edit.ts'
import { refuseCredential } from '../memory/record.ts'
import { bodyOf, findRequest, type RequestRow } from '../records/request.ts'
import { requireAnswer } from '../requests/check.ts'
import { presentOne } from '../requests/present.ts'
import type { Settlement } from '../requests/result.ts'
import { requireRevision } from '../requests/revision.ts'
import { settle } from '../requests/settle.ts'
import { queueMessage } from '../sessions/messages.ts'
import { transact, withAgentLock } from '../transaction.ts'
import {
  digestDecision,
  repeatOrConflict,
  requireAwaited,
  requireInTime,
  requireOwnCard,
  type Sender,
} from './decide.ts'

/** The answer to a finished turn is a message to its session, and is kept only as that. */
async function replyToTurn(
  ctx: Context,
  actor: PersonActor,
  { id, agentId }: RequestRow,
  value: unknown,
  decisionDigest: string,
  sender?: Sender,
): Promise<BeckonRequest> {
  const text = messageTextSchema.safeParse(value)
  if (!text.success) throw invalid(text.error.issues, 'value')
  await withAgentLock(ctx, agentId, async (tx) => {
    const row = await findRequest(tx.sql, actor, id)
    if (!isOpen(row, tx.now) || !row.sessionId) return
    await queueMessage(tx, actor, row.sessionId, text.data, { decisionDigest })
    await requireAwaited(ctx, sender)
  })
  return repeatOrConflict(ctx, actor, id, decisionDigest)
}

export async function answerRequest(
  ctx: Context,
  actor: PersonActor,
  id: string,
  { revision, ...answer }: Answer,
  sender?: Sender,
): Promise<BeckonRequest> {
  requireMember(actor)
  const digest = digestDecision(actor, { answer })
  const row = await findRequest(ctx.sql, actor, id)
  if (row.dimension === 'authority')
    throw new BeckonError(
      'invalid',
      'This request asks for authority, and an answer is never permission. Approve or deny it.',
    )
  requireOwnCard(actor, row)
  if (!isOpen(row, ctx.now())) return repeatOrConflict(ctx, actor, id, digest)
  if (row.kind === 'turn') return replyToTurn(ctx, actor, row, answer.value, digest, sender)

  const { topic, question, dimension, options, schema } = bodyOf(row)
  const { value, comment } = answer
  const remember = answer.remember === true ? {} : answer.remember || null
  requireRevision(row, revision)
  await requireAnswer(row, value)
  if (remember && !topic) throw invalidField('remember', 'Only the answer to a question with a topic can be kept.')
  if (remember) refuseCredential('remember', value, schema)

  const kind = remember?.kind ?? (dimension === 'capabilities' || options ? 'preference' : 'fact')
  const infoUpdates = [{ kind, key: topic ?? question, value }]
  const settlement: Settlement = { status: 'answered', source: 'human', by: actor, value, comment, infoUpdates }
  const answered = await transact(ctx, async (tx) => {
    const settled = await settle(tx, actor, row, settlement, digest)
    // Another decision came first.
    if (!settled) return null
    requireInTime(tx, row)
    if (remember && topic)
      await keepAnswer(tx, actor, { topic, question, value, kind, ttl_seconds: remember.ttl_seconds, requestId: id })
    await requireAwaited(ctx, sender)
    return settled
  })
  return answered ? presentOne(ctx, actor, answered) : repeatOrConflict(ctx, actor, id, digest)
}
