import type { AuditEvent, EventBody } from '../../contract/audit.ts'
import type { EventType } from '../../contract/events.ts'
import { stringifyJson } from '../../contract/json.ts'
import { shorten } from './clip.ts'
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
  'person.signed_out': 'Signed out',
  'request.extended': 'Deadline extended',
  'agent.key_rotated': 'Agent’s key replaced',
  'agent.key_revoked': 'Agent’s key revoked',
  'memory.kept': 'Kept in memory',
  'memory.forgotten': 'Removed from memory',
  'rule.created': 'Tool rule added',
  'rule.updated': 'Tool rule changed',
  'rule.deleted': 'Tool rule removed',
  'team.updated': 'Team settings changed',
  'team.restored': 'Restored from a backup',
  'key.rotated': 'Signing key rotated',
}

/** The fields that say best what an event was about, in order of preference. */
const SUBJECTS = ['summary', 'question', 'tool', 'topic', 'name', 'email', 'task_id', 'call_id']

/** "Grant revoked", for `grant.revoked`. */
export function labelEventType(type: EventType): string {
  return LABELS[type] ?? type.charAt(0).toUpperCase() + type.slice(1).replace(/[._]/g, ' ')
}

const REASONS = {
  told: 'on request',
  idle: 'after 12 idle hours',
  key_revoked: 'with the agent’s key',
  session_ended: 'with its session',
  authority_lost: 'as its giver lost that authority',
  edited: 'by an edit',
  rules: 'to follow the rules',
  late_decision: 'so that silence will not approve it',
}

const LONGEST_EDIT = 120

/** A stored value in words. One that has none, such as from a later release, is only spaced out. */
const wordsFor = (known: Record<string, string>, value: unknown): string =>
  known[String(value)] ?? String(value).replaceAll('_', ' ')

/** The people whose grants let a call through, if any did. */
export const describeAllowedBy = ({ allowed_by }: AuditEvent): string =>
  [
    ...new Set(
      allowed_by.filter(({ granted_by }) => granted_by.length > 0).map(({ granted_by }) => describeSigners(granted_by)),
    ),
  ].join(', ')

/** One line for a list. It may hold an agent's text, so reveal its hidden characters before showing it. */
export function describeEvent({ type, data }: Pick<EventBody, 'type' | 'data'>): string {
  const subject = SUBJECTS.map((field) => data[field]).find((value) => typeof value === 'string' && value !== '')
  const about = (label: string): string => (subject ? `${label}: ${subject}` : label)
  switch (type) {
    case 'call.decided':
      return String(subject ?? labelEventType(type))
    case 'request.settled':
      // The question names the action as it was asked, which is then not the one that was approved.
      if (data.args) return `With edited arguments: ${data.summary ?? shorten(stringifyJson(data.args), LONGEST_EDIT)}`
      return String(subject ?? labelEventType(type))
    case 'request.created':
      return about('Asked')
    case 'call.finished':
    case 'task.finished': {
      if (data.outcome === 'interrupted') return about('Interrupted')
      return about(`${type === 'call.finished' ? 'Call' : 'Task'} ${data.ok ? 'succeeded' : 'failed'}`)
    }
    case 'agent.level_changed':
      return `Level changed from ${wordsFor(LEVEL_LABELS, data.from)} to ${wordsFor(LEVEL_LABELS, data.to)}: ${wordsFor(LEVEL_CAUSES, data.cause).toLowerCase()}`
    case 'grant.ended':
    case 'session.ended':
    case 'request.updated':
    case 'request.approvals_voided':
      return about(data.reason ? `${labelEventType(type)} ${wordsFor(REASONS, data.reason)}` : labelEventType(type))
    default:
      return about(labelEventType(type))
  }
}
