import type { SignInMethod } from '../../contract/accounts.ts'
import type { AuditEvent } from '../../contract/audit.ts'
import type { EventContent, EventType } from '../../contract/events.ts'
import { stringifyJson } from '../../contract/json.ts'
import { shorten } from './clip.ts'
import { capitalize } from './grammar.ts'
import { describeSigners } from './grant-words.ts'
import { LEVEL_CAUSES, LEVEL_LABELS } from './level-words.ts'

const LABELS: Partial<Record<EventType, string>> = {
  'call.decided': 'Call at the gate',
  'request.approval_added': 'Approval added',
  'request.approvals_voided': 'Approvals voided',
  'person.reset_offered': 'Password reset offered',
  'person.password_changed': 'Password changed',
  'person.sign_in_failed': 'Wrong password',
  'team.access_confirmed': 'Confirmed after a restore',
  'agent.stopped': 'Stopped with its owner',
  'person.joined': 'Joined the team',
  'person.signed_in': 'Signed in',
  'person.phone_paired': 'Phone paired',
  'person.phone_revoked': 'Phone revoked',
  'person.passkey_added': 'Passkey added',
  'person.passkey_removed': 'Passkey removed',
  'person.passkey_offered': 'Passkey code made',
  'person.slack_linked': 'Slack account linked',
  'person.slack_unlinked': 'Slack account unlinked',
  'person.signed_out': 'Signed out',
  'request.erased': 'Request’s text erased',
  'call.erased': 'Old calls’ text erased',
  'request.extended': 'Deadline extended',
  'session.message_sent': 'Message sent to a session',
  'agent.key_rotated': 'Agent’s key replaced',
  'agent.key_revoked': 'Agent’s key revoked',
  'memory.kept': 'Kept in memory',
  'memory.forgotten': 'Removed from memory',
  'rule.created': 'Tool rule added',
  'rule.updated': 'Tool rule changed',
  'rule.deleted': 'Tool rule removed',
  'team.updated': 'Team settings changed',
  'team.policy_applied': 'Policy changed',
  'team.passwords_turned_off': 'Passwords turned off',
  'team.passwords_turned_on': 'Passwords turned on',
  'team.restored': 'Restored from a backup',
  'key.rotated': 'Signing key rotated',
}

/** "Grant revoked", for `grant.revoked`. */
export function labelEventType(type: EventType): string {
  return LABELS[type] ?? capitalize(type.replace(/[._]/g, ' '))
}

const REASONS = {
  told: 'on request',
  idle: 'after 12 idle hours',
  key_revoked: 'with the agent’s key',
  session_ended: 'with its session',
  authority_lost: 'as its giver lost that authority',
  edited: 'by an edit',
  unsigned: 'as no passkey signed it as it stands',
  rules: 'to follow the rules',
  asked: 'by an admin',
  retention: 'by age',
  late_decision: 'so that silence will not approve it',
}

const SIGN_IN_METHODS: Record<SignInMethod, string> = {
  password: 'with a password',
  passkey: 'with a passkey',
  oidc: 'through single sign-on',
  pairing: 'by pairing a device',
}

const LONGEST_EDIT = 120

/** A stored value in words. One that has none, such as from a later release, is only spaced out. */
const wordsFor = (known: Record<string, string>, value: string): string =>
  known[value] ?? String(value).replaceAll('_', ' ')

/** The people whose grants let a call through, if any did. */
export const describeAllowedBy = ({ allowed_by }: AuditEvent): string =>
  [
    ...new Set(
      allowed_by.filter(({ granted_by }) => granted_by.length > 0).map(({ granted_by }) => describeSigners(granted_by)),
    ),
  ].join(', ')

/** What an event was about, where its data names that. */
function subjectOf({ type, data }: EventContent): string | null | undefined {
  if (type === 'call.decided') return data.summary || data.tool
  if (type === 'call.finished') return data.summary || data.call_id
  if (type === 'task.finished') return data.task_id
  if (type === 'request.settled') return data.summary || data.question
  if (type === 'request.created' || type === 'request.updated') return data.question
  if (type === 'rule.created' || type === 'rule.updated' || type === 'rule.deleted') return data.tool
  if (type === 'memory.kept' || type === 'memory.updated' || type === 'memory.forgotten') return data.topic
  if (type === 'invitation.created' || type === 'invitation.revoked') return data.email
  if (type === 'team.policy_applied') return data.changes?.join('; ')
  return 'name' in data ? data.name : null
}

/** One line for a list. It may hold an agent's text, so reveal its hidden characters before showing it. */
export function describeEvent(event: EventContent): string {
  const { type, data } = event
  const [label, subject] = [labelEventType(type), subjectOf(event)]
  const about = (lead: string): string => (subject ? `${lead}: ${subject}` : lead)
  switch (type) {
    case 'call.decided':
      return subject || label
    case 'request.settled':
      // The question names the action as it was asked, which is then not the one that was approved.
      if (data.args) return `With edited arguments: ${data.summary ?? shorten(stringifyJson(data.args), LONGEST_EDIT)}`
      return subject || label
    case 'person.passkey_offered':
      return about(data.lost ? 'Passkeys reset after a loss' : label)
    case 'person.signed_in':
      return data.method ? `${label} ${wordsFor(SIGN_IN_METHODS, data.method)}` : label
    case 'request.created':
      return about('Asked')
    case 'call.finished':
    case 'task.finished':
      if (data.outcome === 'interrupted') return about('Interrupted')
      return about(`${type === 'call.finished' ? 'Call' : 'Task'} ${data.ok ? 'succeeded' : 'failed'}`)
    case 'agent.level_changed':
    case 'session.level_changed':
      return `${type === 'agent.level_changed' ? 'Level' : 'Session’s level'} changed from ${wordsFor(LEVEL_LABELS, data.from)} to ${wordsFor(LEVEL_LABELS, data.to)}: ${wordsFor(LEVEL_CAUSES, data.cause).toLowerCase()}`
    case 'grant.ended':
    case 'session.ended':
    case 'request.updated':
    case 'request.erased':
    case 'request.approvals_voided':
      return about(data.reason ? `${label} ${wordsFor(REASONS, data.reason)}` : label)
    default:
      return about(label)
  }
}
