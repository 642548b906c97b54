import { type JsonObject, type JsonSchema, LIMITS } from '../../contract/common.ts'
import { stringifyJson } from '../../contract/json.ts'
import { digest } from '../../core/proof/digest.ts'
import { storable } from '../../core/wording/clip.ts'
import { describeDecision, type GateDecision, NotAllowedError, type Unanswered } from '../index.ts'
import { type AdapterOptions, clientOf, editRefusal, gateCall } from './tool-gate.ts'

const CONTEXT_LENGTH = 100_000

/** What a graph lets a person do about an action. Each shape of interrupt has its own words for these. */
export type Choice = 'approve' | 'edit' | 'reject' | 'respond'

export interface Review {
  /** The same each time the graph raises this interrupt. */
  id: string
  name: string
  args: JsonObject
  description?: string | undefined
  schema?: JsonSchema | undefined
  allowed: readonly string[]
}

export type ReviewResult =
  { type: 'approve' | 'edit'; args: JsonObject } | { type: 'reject' | 'respond'; message: string }

/** A question was declined, expired or was withdrawn, and the graph has no way to hear that. It stays paused. */
export class UnansweredError extends Error {
  override readonly name: string = 'UnansweredError'
  readonly reply: Unanswered

  constructor(reply: Unanswered) {
    super(`The request at ${reply.url} is ${reply.status}. ${reply.comment ?? reply.guidance}`)
    this.reply = reply
  }
}

export const keyOf = (id: string): string => `interrupt-${digest(id)}`

/** A value as a Markdown block. Indented, so that nothing in it can close a fence. */
export const asContext = (value: unknown, before = ''): string =>
  storable(`${before}\n\n${stringifyJson(value, null, 2).replace(/^/gm, '    ')}`, CONTEXT_LENGTH)

/** An action that cannot be approved is a question: the person answers in place of the tool. */
async function askInstead(review: Review, options: AdapterOptions): Promise<ReviewResult> {
  const { name, args, description, allowed } = review
  const asked = typeof args.question === 'string' && args.question.trim() ? args.question : name
  const reply = await clientOf(options).ask(
    {
      question: storable(asked, LIMITS.questionLength),
      context: asContext(args, description),
      session: options.session,
    },
    { idempotencyKey: keyOf(review.id), signal: options.signal },
  )
  if (reply.status === 'answered' && allowed.includes('respond')) return { type: 'respond', message: reply.value }
  if (allowed.includes('reject')) return { type: 'reject', message: reply.value ?? reply.comment ?? reply.guidance }
  if (reply.status === 'answered') throw new Error(`The interrupt for ${name} allows no decision at all.`)
  throw new UnansweredError(reply)
}

function refuse(decision: GateDecision, choices: Choice[]): ReviewResult {
  const type = choices.find((choice) => choice === 'reject' || choice === 'respond')
  const message = decision.decision === 'allow' ? editRefusal(decision) : describeDecision(decision)
  if (type) return { type, message }
  throw new NotAllowedError({ ...decision, reason: message })
}

/**
 * Puts one action to the gate, and gives the nearest result that the graph allows. `silentReject` is for a shape whose
 * reject carries no message, so that a no with something to say goes back as a response.
 */
export async function review(action: Review, options: AdapterOptions, silentReject = false): Promise<ReviewResult> {
  const can = (choice: Choice): boolean => action.allowed.includes(choice)
  if (!can('approve') && !can('edit')) return askInstead(action, options)
  const decision = await gateCall({ ...action, input: action.args, review: true }, options)
  if (decision.decision === 'allow') {
    if (!decision.edited && can('approve')) return { type: 'approve', args: action.args }
    if (can('edit')) return { type: 'edit', args: decision.args }
  }
  const hasWords = decision.edited || Boolean(decision.comment)
  const order: Choice[] = silentReject && hasWords ? ['respond', 'reject'] : ['reject', 'respond']
  return refuse(decision, order.filter(can))
}
