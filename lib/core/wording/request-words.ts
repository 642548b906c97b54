import type { Risk } from '../../contract/common.ts'
import type { BeckonRequest, Kind, Reason, RouteReason, Status } from '../../contract/requests.ts'
import { maskSecrets } from '../proof/mask.ts'
import { describeAction } from './action-words.ts'

export const KIND_LABELS: Record<Kind, string> = {
  question: 'Question',
  consent: 'Approval',
  call: 'Approval',
  confirmation: 'Confirmation',
  summary: 'Review',
  restore: 'Level change',
  plan: 'Plan',
  turn: 'Finished turn',
}

export const STATUS_LABELS: Record<Status, string> = {
  pending: 'Pending',
  answered: 'Answered',
  approved: 'Approved',
  denied: 'Denied',
  expired: 'Expired',
  cancelled: 'Cancelled',
}

export const REASON_LABELS: Record<Reason, string> = {
  irreversible: 'Irreversible',
  low_confidence: 'Low confidence',
  unexpected_state: 'Unexpected state',
  repeated_failures: 'Repeated failures',
  policy_boundary: 'Policy boundary',
}

/** Why a request reached the reader: a few words for its row, and a sentence for its card. */
export const ROUTE_WORDS: Record<RouteReason, [short: string, sentence: string]> = {
  named: ['Asked for you', 'The agent asked for you by name.'],
  topic: ['Your topic', 'Its topic is in your profile.'],
  owner: ['Your agent', 'You own this agent.'],
  authority: ['Your authority', 'Your authority covers it.'],
  nobody_qualified: ['Nobody can approve', 'Nobody has the authority to approve it, so it went to the admins.'],
  stand_in: ['Standing in', 'You are standing in for someone who is away.'],
  handed_over: ['Handed to you', 'Someone handed it to you.'],
  escalated: ['Escalated', 'It went unanswered, and moved on to you.'],
}

/** The line that stands for a request. Once an edit is approved, that is the edit: what was asked for never ran. */
export function titleOf({ kind, question, action, result, from_session }: BeckonRequest): string {
  if (kind === 'turn' && from_session?.title) return `Finished: ${from_session.title}`
  return result?.edited && action
    ? describeAction({ tool: action.tool, args: maskSecrets(result.args ?? {}) })
    : question
}

/** Its scopes and risk. Those of the action as it was asked say nothing of an approved edit. */
export const stakesOf = ({ scopes, risk_level, result }: BeckonRequest): { scopes: string[]; risk: Risk | null } =>
  result?.edited
    ? { scopes: result.authority_grants.flatMap((grant) => grant.scopes), risk: null }
    : { scopes, risk: risk_level }

export function labelStatus({ status, dimension, kind, result }: BeckonRequest): string {
  if (kind === 'plan' && status === 'answered') return result?.value === 'approve' ? 'Approved' : 'Sent back'
  if (status !== 'denied' || dimension === 'authority') return STATUS_LABELS[status]
  return kind === 'turn' ? 'Dismissed' : 'Declined'
}

/** "Approved by Dana", "Expired unanswered". A timeout or a kept answer is never worded as a person's decision. */
export function describeOutcome(request: BeckonRequest): string {
  const { status, result, settled_by, approvals } = request
  const source = result?.provenance.source
  if (status === 'expired') return 'Expired unanswered'
  if (source === 'timeout') return 'Approved by its timeout'
  if (source === 'memory') return `Answered from memory${settled_by ? `, as kept by ${settled_by.name}` : ''}`
  if (source === 'agent') return settled_by ? 'Withdrawn by the agent' : 'Withdrawn'
  const verb = labelStatus(request)
  const signers = status === 'approved' ? approvals.map(({ person }) => person.name) : []
  const names = [...new Set([...signers, ...(settled_by ? [settled_by.name] : [])])]
  return names.length > 0 ? `${verb} by ${names.join(' and ')}${result?.edited ? ', as edited' : ''}` : verb
}
