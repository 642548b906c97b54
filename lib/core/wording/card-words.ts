import type { Risk } from '../../contract/common.ts'
import type { Facts } from '../../contract/facts.ts'
import type { RequestFilter } from '../../contract/request-operations.ts'
import type { Approval, BeckonRequest, Reason } from '../../contract/requests.ts'
import { OPAQUE_SCOPE, parseScope, scopeRisk } from '../scopes/scopes.ts'
import { plural } from './grammar.ts'
import { LEVEL_LABELS } from './level-words.ts'
import { revealHidden } from './reveal.ts'

/** The fixed words of a request's card, in the browser and the terminal alike. */
export const CARD = {
  effects: 'Effects',
  pushes: 'It pushes to',
  place: 'Where it runs',
  stakes: 'Stakes',
  why: 'Why it is here',
  allows: 'A yes allows',
  silence: 'If nobody acts',
  changes: 'Before and after',
  errors: 'Recent errors',
  candidates: 'Actions that the agent weighed',
  claim: 'The agent’s own account, which Beckon has not checked',
  related: 'Related decisions',
  grantsNothing: 'An answer grants nothing',
  twoPeople: 'One denial ends it, and an edit voids the approvals so far.',
  needsPasskey: 'It takes a passkey to allow this.',
  awaitsSecond: 'You have approved. A second person must approve too.',
  tooNarrow: 'These scopes are narrower than the action needs, so it will not run.',
  suspended: 'This agent or session is on Manual, which suspends lasting grants until its level is raised.',
  notYours: 'This question is for someone else to answer.',
  remember: 'Remember this answer',
  rememberHint: 'Every agent is told it, and the same question is then answered for you.',
  send: 'Send answer',
  done: 'I have done it',
} as const

export const RISK_LABELS: Record<Risk, string> = {
  none: 'No risk',
  low: 'Low risk',
  medium: 'Medium risk',
  high: 'High risk',
}

export const REASON_MEANINGS: Record<Reason, string> = {
  irreversible: 'The next step cannot be taken back.',
  low_confidence: 'The agent is unsure which way to go.',
  unexpected_state: 'The agent found things other than it expected.',
  repeated_failures: 'The agent keeps failing.',
  policy_boundary: 'This is beyond what the agent may do unasked.',
}

const UNDOABLE = ['filesystem.write', 'git.commit', 'package.install']
const UNDOING: Record<Risk, string> = {
  none: 'It only reads.',
  low: 'It stays inside the project, and can be undone.',
  medium: 'It can usually be undone.',
  high: 'It cannot be undone.',
}

function describeUndoing(scopes: string[], risk: Risk): string {
  const unknown =
    risk === 'high'
      ? scopes.includes(OPAQUE_SCOPE)
      : !scopes.every((scope) => UNDOABLE.includes(parseScope(scope).name))
  return unknown ? 'Beckon cannot tell whether it can be undone.' : UNDOING[risk]
}

export function describeStakes(scopes: string[], risk: Risk, undo?: Facts['undo']): string {
  if (isUndoable(scopes, undo)) return 'A snapshot holds what it removes, and “beckon undo” puts that back.'
  const rest = scopes.filter((scope) => !undo?.scopes.includes(scope))
  const isCertain = risk === 'high' && !rest.includes(OPAQUE_SCOPE) && rest.some((scope) => scopeRisk(scope) === 'high')
  const whole =
    rest.length === scopes.length
      ? describeUndoing(scopes, risk)
      : `A snapshot holds some of what it changes. ${isCertain ? 'The rest cannot be undone.' : 'Beckon cannot tell whether the rest can be undone.'}`
  return undo?.problem ? `${whole} ${revealHidden(undo.problem)}` : whole
}

/** Whether a snapshot holds what a call removes, and it does nothing else that is hard to take back. */
export function isUndoable(scopes: string[], undo: Facts['undo']): boolean {
  const rest = scopes.filter((scope) => !undo?.scopes.includes(scope))
  return rest.length < scopes.length && rest.every((scope) => UNDOABLE.includes(parseScope(scope).name))
}

export function describeSilence({
  on_timeout,
  dimension,
  kind,
}: BeckonRequest): [outcome: string, consequence?: string] {
  if (on_timeout === 'approve') return ['Approved automatically', 'This agent’s policy lets silence allow it, once.']
  if (dimension !== 'authority') return ['Expires unanswered']
  if (kind === 'summary') return ['Expires', 'The agent then drops to Semi-auto.']
  return kind === 'restore' ? ['Expires', 'The stricter level then stays.'] : ['Denied automatically']
}

/** What a yes means where it changes the agent's level and grants nothing. */
export function describeLevelEffect({ kind, findings: { restore } }: BeckonRequest): string | undefined {
  if (kind === 'summary') return `The agent goes on at its present level. A no drops it to ${LEVEL_LABELS.semi_auto}.`
  return (
    restore &&
    `The ${restore.only_session ? 'session' : 'agent'} goes back to ${LEVEL_LABELS[restore.level]}${restore.pinned ? ', pinned' : ''}. It gains no grant.`
  )
}

/** Why this person cannot approve, if they cannot. */
export function obstacleFor(
  { approvals, viewer, scopes }: BeckonRequest,
  myId: string,
  edited: boolean,
): string | undefined {
  if (!edited && approvals.some(({ person }) => person.id === myId)) return CARD.awaitsSecond
  if (viewer?.can_decide) return undefined
  return scopes.length > 0
    ? 'Your authority does not cover this. Hand it on to someone whose does.'
    : 'Only the agent’s owner or an admin can approve this.'
}

export const describePasskeyNeeded = (url: string): string => `${CARD.needsPasskey} Do it at ${url}`

export const describeReleases = (count: number): string =>
  `Releases ${count === 0 ? 'no other waiting call' : plural(count, 'other waiting call')}.`

export const describeConfidence = (value: number): string => `${Math.round(value * 100)}% sure`

export const describeSentTo = (names: string[]): string => `It went to ${names.join(', ')}.`

export const stepsTitle = (count: number): string => `${plural(count, 'step')} that already ran`

export const approversTitle = ({ approvals, approvals_required }: BeckonRequest): string =>
  `Two people must approve: ${approvals.length} of ${approvals_required} so far`

export const describeApproval = ({ person, on_behalf_of, args }: Approval): string =>
  `${person.name}${on_behalf_of ? `, standing in for ${on_behalf_of.name},` : ''} approved${args ? ' the edited action' : ''}`

/** The filter for the agent's last three settled requests about the same scope or topic. */
export function relatedTo({ agent_id, dimension, scopes, topic }: BeckonRequest): Partial<RequestFilter> {
  const q = scopes[0] ? parseScope(scopes[0]).name.slice(0, 200) : topic
  return { agent_id, dimension, q, status: 'settled', order: 'settled', limit: 3 }
}
