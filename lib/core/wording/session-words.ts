import type { BeckonRequest } from '../../contract/requests.ts'
import type { Session, SessionLabel } from '../../contract/sessions.ts'
import { clip } from './clip.ts'

export const PLAN = {
  approve: 'Approve the plan',
  revise: 'Send it back',
  grantsNothing: 'Its steps still pass the gate',
  notYours: 'Only the agent’s owner can read this plan, and decide on it.',
}
export const PLAN_OPTIONS = (['approve', 'revise'] as const).map((value) => ({ value, label: PLAN[value] }))

export const STATE_LABELS: Record<Session['state'], string> = {
  working: 'Working',
  waiting: 'Waiting',
  finished: 'Finished',
  ended: 'Ended',
}

/** Runners name their sessions by UUID, of which a person needs only the start. */
const shortName = (name: string): string => name.replace(/([\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12}/i, '$1')

/** The best that the reader may know a session by. */
export const nameSession = ({ title, branch, name }: Omit<SessionLabel, 'id'> & { name: string }): string =>
  title ?? branch ?? shortName(name)

export const sessionOf = ({ session, from_session }: BeckonRequest): string | undefined =>
  session && nameSession({ title: null, branch: null, ...from_session, name: session })

/** Whether anything will come of deciding now. */
export function describeWaiting({ kind, agent_waiting }: BeckonRequest): [short: string, more?: string] | undefined {
  if (typeof agent_waiting !== 'boolean') return undefined
  if (agent_waiting) return [kind === 'turn' ? 'Listening for your reply' : 'The agent is waiting']
  if (kind === 'turn') return ['Not listening now', 'A reply is kept until the session next looks for one.']
  return [
    'The agent stopped waiting',
    kind === 'call'
      ? 'If you allow it, its session is told to try again.'
      : 'It gets your decision only if it comes back for it.',
  ]
}

const GIST_LENGTH = 240

/** The start of Markdown as one line, without its marks. */
export const gistOf = (markdown: string): string =>
  clip(markdown, GIST_LENGTH)
    .replace(/^ *(?:#+|[-*>])\s|\*\*|`+/gm, '')
    .replace(/\s+/g, ' ')
    .trim()
