import type { Policy } from '../../contract/agents.ts'
import type { Kind, NewRequest } from '../../contract/requests.ts'
import { decide, type Situation } from './decide.ts'

/** How long after its deadline the timer may still approve a request. Later than that, Beckon was not watching. */
const TIMER_GRACE_MS = 10_000

/** A timeout approves only this long after the deadline, so that a denial sent in time can still arrive. */
export const LATE_DENIAL_MS = 2000

interface Deadline {
  expiresAt: Date
  approveOnTimeout: boolean
}

/** From this moment a pending request counts as expired, whether or not the sweep has written that yet. */
export const closesAt = ({ expiresAt, approveOnTimeout }: Deadline): Date =>
  approveOnTimeout ? new Date(expiresAt.getTime() + TIMER_GRACE_MS) : expiresAt

export const isOpen = (request: Deadline & { status: string }, now: Date): boolean =>
  request.status === 'pending' && now < closesAt(request)

/** The same test as a database filter. */
export const openAt = (now: Date): { settledAt: null; expiresAt: { gt: Date }; OR: object[] } => ({
  settledAt: null,
  expiresAt: { gt: new Date(now.getTime() - TIMER_GRACE_MS) },
  OR: [{ expiresAt: { gt: now } }, { approveOnTimeout: true }],
})

export const DEFAULT_TIMEOUT_MS = 86_400_000

/** Whether this request's timeout may approve it. `situation` is what the gate knows of its action. */
export function silenceApproves(kind: Kind, request: NewRequest, policy: Policy, situation: Situation): boolean {
  return (
    policy.on_timeout === 'by_urgency' &&
    (kind === 'call' || kind === 'consent') &&
    request.urgency !== 'high' &&
    request.reason !== 'irreversible' &&
    (request.timeout_ms ?? DEFAULT_TIMEOUT_MS) >= policy.min_wait_seconds * 1000 &&
    situation.level !== 'manual' &&
    decide({ ...situation, level: 'auto', grants: [] }).decision === 'allow'
  )
}
