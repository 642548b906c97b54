import { BeckonError, invalidField } from '../../../contract/errors.ts'
import type { Answer, BeckonRequest } from '../../../contract/requests.ts'
import { isOpen } from '../../../core/decisions/deadlines.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { keepAnswer } from '../memory/edit.ts'
import { bodyOf, findRequest } from '../records/request.ts'
import { requireAnswer } from '../requests/check.ts'
import { presentOne } from '../requests/present.ts'
import type { Settlement } from '../requests/result.ts'
import { requireRevision } from '../requests/revision.ts'
import { settle } from '../requests/settle.ts'
import { transact } from '../transaction.ts'
import { digestDecision, repeatOrConflict, requireAwaited, requireInTime, type Sender } from './decide.ts'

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
  if (!isOpen(row, ctx.now())) return repeatOrConflict(ctx, actor, id, digest)

  const { topic, question, dimension, options } = bodyOf(row)
  const { value, comment } = answer
  const remember = answer.remember === true ? {} : answer.remember || null
  requireRevision(row, revision)
  await requireAnswer(row, value)
  if (remember && !topic) throw invalidField('remember', 'Only the answer to a question with a topic can be kept.')

  const kind = remember?.kind ?? (dimension === 'capabilities' || options ? 'preference' : 'fact')
  const infoUpdates = [{ kind, key: topic ?? question, value }]
  const settlement: Settlement = { status: 'answered', source: 'human', by: actor, value, comment, infoUpdates }
  const answered = await transact(ctx, async (tx) => {
    const settled = await settle(tx, actor, row, settlement, digest)
    // Another decision came first.
    if (!settled) return null
    requireInTime(tx, row)
    if (remember && topic)
      await keepAnswer(tx, actor, { topic, question, value, kind, ttl_seconds: remember.ttl_seconds })
    await requireAwaited(ctx, sender)
    return settled
  })
  return answered ? presentOne(ctx, actor, answered) : repeatOrConflict(ctx, actor, id, digest)
}
