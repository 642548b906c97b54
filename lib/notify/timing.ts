import type { QuietHours } from '../contract/notifications.ts'
import type { Urgency } from '../contract/requests.ts'

const MINUTE_MS = 60_000
const RETRY_SECONDS = [5, 30, 300, 1800, 7200, 18_000, 36_000]

/** How long to wait after this many failed attempts, or null when it is time to give up. */
export function retryDelayMs(attempts: number): number | null {
  const seconds = RETRY_SECONDS[attempts - 1]
  return seconds === undefined ? null : seconds * 1000
}

// Inside the limits of Slack (one a second) and ntfy (60 at once, then one in five seconds).
const QUICK_MESSAGES = 5
const QUICK_GAP_MS = 1000
const STEADY_GAP_MS = 10_000

/** A token bucket for messages to people: a few go quickly, and then they slow down, each holding more. */
export function paceAfterMessage(refilledAt: Date, now: Date): { refilledAt: Date; restUntil: Date } {
  const refilled = Math.max(refilledAt.getTime(), now.getTime()) + STEADY_GAP_MS
  const rest = Math.max(now.getTime() + QUICK_GAP_MS, refilled - (QUICK_MESSAGES - 1) * STEADY_GAP_MS)
  return { refilledAt: new Date(refilled), restUntil: new Date(rest) }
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
