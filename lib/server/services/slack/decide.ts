import { BeckonError, notFound } from '../../../contract/errors.ts'
import { DECISION_MS } from '../../../contract/request-operations.ts'
import type { BeckonRequest } from '../../../contract/requests.ts'
import { CARD, describePasskeyNeeded } from '../../../core/wording/card-words.ts'
import { describeOutcome } from '../../../core/wording/request-words.ts'
import type { Context } from '../../context.ts'
import { type Card, type Choice, cardOf, NOTE } from '../../notify/slack/card.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { answerRequest } from '../deciding/answer.ts'
import { approveRequest } from '../deciding/approve.ts'
import { denyRequest } from '../deciding/refuse.ts'
import { loadSubject } from './messages.ts'

/** What a button or a modal says of itself. */
export interface Click {
  requestId: string
  seal: string
  choiceId: string
  /** When it reached Beckon. */
  at: Date
}

export interface Offer {
  request: BeckonRequest
  card: Card
  choice: Choice
}

/** Draws the card afresh. A click counts only if that offers its choice, and is the card that its message showed. */
export async function requireOffer(
  ctx: Context,
  actor: PersonActor,
  { requestId, seal, choiceId }: Click,
): Promise<Offer> {
  requireMember(actor)
  const request = await loadSubject(ctx, { type: 'request.created', requestId, personId: actor.id })
  if (!request) throw notFound('request', requestId)
  if (request.status !== 'pending')
    throw new BeckonError('already_settled', `This request has already ended. ${describeOutcome(request)}.`)
  const card = cardOf(request)
  const choice = card.choices.find(({ id }) => id === choiceId)
  if (choice?.does === 'deny' || (choice && seal === card.seal)) return { request, card, choice }
  if (request.approvals.some(({ person }) => person.id === actor.id))
    throw new BeckonError('conflict', CARD.awaitsSecond)
  if (request.passkey_required) throw new BeckonError('passkey_required', describePasskeyNeeded(request.url))
  throw new BeckonError(
    'conflict',
    card.gap ?? 'This request has changed since it was shown. Look at it again, then decide.',
  )
}

/** Through the services that the dashboard uses, so every rule of theirs holds. `filled` is the modal's form. */
export function decide(
  ctx: Context,
  actor: PersonActor,
  { at }: Click,
  { request, choice }: Offer,
  filled?: unknown,
): Promise<BeckonRequest> {
  const { id, revision } = request
  const sender = { deadline: new Date(at.getTime() + DECISION_MS) }
  const comment = choice.form === NOTE ? (filled as string) : undefined
  if (choice.does === 'deny') return denyRequest(ctx, actor, id, comment, sender)
  if (choice.does === 'approve')
    return approveRequest(ctx, actor, id, { grant: choice.grant, value: filled, revision }, sender)
  const value = ('value' in choice ? choice.value : filled) ?? null
  return answerRequest(ctx, actor, id, { value, comment, revision }, sender)
}
