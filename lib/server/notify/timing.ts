import { DAY_MS, MINUTE_MS } from '../../contract/common.ts'
import type { QuietHours } from '../../contract/notifications.ts'
import type { Urgency } from '../../contract/requests.ts'
import type { SendError } from './types.ts'

const RETRY_SECONDS = [5, 30, 300, 1800, 7200, 18_000, 36_000]

const JITTER = 0.2

/**
 * How long to wait after this many failed attempts, or null when it is time to give up. It varies, so that all that
 * failed together does not come back together.
 */
export function retryDelayMs(attempts: number): number | null {
  const seconds = RETRY_SECONDS[attempts - 1]
  return seconds === undefined ? null : Math.round(seconds * 1000 * (1 - JITTER * Math.random()))
}

/** How long a whole channel rests after a failure: as long as it asked, or for a bare 429 longer each time. */
export function restAfterFailure({ status, retryAfterMs }: SendError, attempts: number): number {
  if (retryAfterMs > 0 || status !== 429) return retryAfterMs
  return Math.min(2 ** (attempts - 1), 60) * MINUTE_MS
}

/** A token bucket: `burst` messages, of which one comes back in each `gapMs`. */
export interface Allowance {
  burst: number
  gapMs: number
}

// Inside the limits of Slack (one a second) and ntfy (60 at once, then one in five seconds).
const QUICK_MESSAGES = 5
const QUICK_GAP_MS = 1000
const STEADY_GAP_MS = 10_000
const USUAL: Allowance = { burst: QUICK_MESSAGES, gapMs: STEADY_GAP_MS }

/** The public server takes 250 messages a day from one address, whatever their topics. Some are left for tests. */
export const isNtfySh = (url: string): boolean => new URL(url).hostname === 'ntfy.sh'
export const ntfyShAllowance = (channels: number): Allowance => ({
  burst: Math.max(1, Math.floor(50 / channels)),
  gapMs: Math.ceil((DAY_MS * channels) / 190),
})

/** A few messages to people go quickly, and then they slow down, each holding more. */
export function paceAfterMessage(
  refilledAt: Date,
  now: Date,
  { burst, gapMs }: Allowance = USUAL,
): { refilledAt: Date; restUntil: Date } {
  const refilled = Math.max(refilledAt.getTime(), now.getTime()) + gapMs
  const rest = Math.max(now.getTime() + QUICK_GAP_MS, refilled - (burst - 1) * gapMs)
  const calm = Math.min(now.getTime() + STEADY_GAP_MS, refilled - (QUICK_MESSAGES - 1) * gapMs)
  return { refilledAt: new Date(refilled), restUntil: new Date(Math.max(rest, calm)) }
}

/** What is held is looked at again on the minute, so that it is released together, whatever clocks and settings do. */
export const nextMinute = (now: Date): Date => new Date((Math.floor(now.getTime() / MINUTE_MS) + 1) * MINUTE_MS)

const clocks = new Map<string, Intl.DateTimeFormat>()

function localTime(timeZone: string, now: Date): string {
  const clock = clocks.get(timeZone) ?? new Intl.DateTimeFormat('en-GB', { timeZone, timeStyle: 'short' })
  clocks.set(timeZone, clock)
  return clock.format(now)
}

export function isQuiet(hours: QuietHours | null, urgency: Urgency, now: Date): boolean {
  if (!hours || (hours.allow_high && urgency === 'high')) return false
  const { from, to } = hours
  const time = localTime(hours.time_zone, now)
  return from < to ? from <= time && time < to : from <= time || time < to
}
