import type { EventBody } from '../contract/audit.ts'
import type { EventType } from '../contract/events.ts'

const LABELS: Partial<Record<EventType, string>> = {
  'call.decided': 'Call at the gate',
  'request.approval_added': 'Approval added',
  'request.approvals_voided': 'Approvals voided',
  'person.reset_offered': 'Password reset offered',
  'person.password_changed': 'Password changed',
  'person.sign_in_failed': 'Wrong password',
  'team.access_confirmed': 'Confirmed after a restore',
  'agent.stopped': 'Stopped with its owner',
  'key.rotated': 'Signing key rotated',
}

/** The fields that say best what an event was about, in order of preference. */
const SUBJECTS = ['summary', 'question', 'tool', 'topic', 'name', 'email', 'task_id', 'call_id']

/** "Grant revoked", for `grant.revoked`. */
export function labelEventType(type: EventType): string {
  return LABELS[type] ?? type.charAt(0).toUpperCase() + type.slice(1).replace(/[._]/g, ' ')
}

const words = (value: unknown): string => String(value).replaceAll('_', ' ')

/** One line for a list. It may hold an agent's text, so reveal its hidden characters before showing it. */
export function describeEvent({ type, data }: Pick<EventBody, 'type' | 'data'>): string {
  const subject = SUBJECTS.map((field) => data[field]).find((value) => typeof value === 'string' && value !== '')
  const about = (label: string): string => (subject ? `${label}: ${subject}` : label)
  switch (type) {
    case 'call.decided':
      return String(subject ?? labelEventType(type))
    case 'request.settled':
      // The question names the action as it was asked, which is then not the one that was approved.
      return data.args ? about('With edited arguments') : String(subject ?? labelEventType(type))
    case 'request.created':
      return about('Asked')
    case 'call.finished':
    case 'task.finished': {
      const outcome = data.interrupted ? 'was interrupted' : data.ok ? 'succeeded' : 'failed'
      return about(`${type === 'call.finished' ? 'Call' : 'Task'} ${outcome}`)
    }
    case 'agent.level_changed':
      return `Level changed from ${data.from} to ${data.to} (${words(data.cause)})`
    case 'grant.ended':
    case 'session.ended':
      return data.reason ? `${labelEventType(type)} (${words(data.reason)})` : labelEventType(type)
    default:
      return about(labelEventType(type))
  }
}
