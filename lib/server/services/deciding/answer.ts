import { BeckonError, invalidField } from '../../../contract/errors.ts'
import type { Answer, BeckonRequest } from '../../../contract/requests.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { keepAnswer } from '../memory/keep.ts'
import { bodyOf } from '../records/request.ts'
import { requireAnswer } from '../requests/check.ts'
import { decideRequest } from './decide.ts'
import type { Sender } from './sender.ts'

export async function answerRequest(
  ctx: Context,
  actor: PersonActor,
  id: string,
  { revision, ...answer }: Answer,
  sender?: Sender,
): Promise<BeckonRequest> {
  requireMember(actor)
  const { value, comment } = answer
  const remember = answer.remember === true ? {} : answer.remember || null
  return decideRequest(ctx, actor, id, {
    decision: { answer },
    revision,
    sender,
    check: (row) => {
      if (row.dimension === 'authority')
        throw new BeckonError(
          'invalid',
          'This request asks for authority, and an answer is never permission. Approve or deny it.',
        )
    },
    prepare: async (row) => {
      await requireAnswer(row, value)
      if (remember && !bodyOf(row).topic)
        throw invalidField('remember', 'Only the answer to a question with a topic can be kept.')
    },
    apply: async (tx, row, conclude) => {
      const { topic, question, dimension, options } = bodyOf(row)
      const kind = remember?.kind ?? (dimension === 'capabilities' || options ? 'preference' : 'fact')
      const infoUpdates = [{ kind, key: topic ?? question, value }]
      const settled = await conclude({ status: 'answered', source: 'human', by: actor, value, comment, infoUpdates })
      if (remember && topic)
        await keepAnswer(tx, actor, { topic, question, value, kind, ttlSeconds: remember.ttl_seconds })
      return settled
    },
  })
}
