import type { LevelCause, Policy } from '../../contract/agents.ts'
import { LEVELS, type Level, levelRank, MINUTE_MS } from '../../contract/common.ts'
import { plural } from '../wording/grammar.ts'

const ERRORS_KEPT = 10

/** The level of an agent, or of one session of it. */
export interface LevelState {
  level: Level
  maxLevel: Level
  pinned: boolean
  rateTightenedAt: Date | null
}

/** Counted for each session, and from nothing again after each change of level. */
export interface Streaks {
  successes: number
  failures: number
  recentErrors: string[]
  /** One entry for each second of the last minute: its latest call's time, and how many calls it had. */
  recentCalls: [at: number, count: number][]
}

export const NO_STREAKS: Streaks = { successes: 0, failures: 0, recentErrors: [], recentCalls: [] }

export type LevelEvent =
  | { type: 'call'; read: boolean; sensitivePath: string | null; confidence: number | undefined }
  | { type: 'consent'; confidence: number | undefined }
  /** A task or a call of medium or high risk that failed, or any call that failed again with no edit between. */
  | { type: 'failure'; error: string }
  /** A call of medium or high risk that succeeded. */
  | { type: 'success'; stepsUnreviewed: boolean }
  /** A low-risk write or a task that succeeded: it ends a run of failures, and counts as no success. */
  | { type: 'progress' }
  /** Either of those two, reported after later calls had failed: it ends only the run before them. */
  | { type: 'overtaken'; failuresSince: number }

export interface LevelChange {
  level: Level
  pinned: boolean
  cause: LevelCause
  detail: string
  errors?: string[]
}

export interface Step {
  streaks: Streaks
  change: LevelChange | null
}

export const callsInLastMinute = ({ recentCalls }: Streaks, now: Date): number =>
  recentCalls.reduce((sum, [at, count]) => (at > now.getTime() - MINUTE_MS ? sum + count : sum), 0)

/** How one event moves an agent's level and its session's streaks. */
export function stepLevel(state: LevelState, before: Streaks, event: LevelEvent, policy: Policy, now: Date): Step {
  const streaks = count(before, event, policy, now)
  const change = trigger(state, streaks, event, policy, now)
  if (!change || (change.level === state.level && change.pinned === state.pinned)) return { streaks, change: null }
  return { streaks: NO_STREAKS, change }
}

function count(streaks: Streaks, event: LevelEvent, policy: Policy, now: Date): Streaks {
  switch (event.type) {
    case 'call':
      return event.read && !policy.count_reads ? streaks : { ...streaks, recentCalls: addCall(streaks, now.getTime()) }
    case 'consent':
      return streaks
    case 'failure': {
      const recentErrors = [...streaks.recentErrors, event.error].slice(-ERRORS_KEPT)
      return { ...streaks, successes: 0, failures: streaks.failures + 1, recentErrors }
    }
    case 'success':
      return { ...streaks, successes: streaks.successes + 1, failures: 0, recentErrors: [] }
    case 'progress':
      return { ...streaks, failures: 0, recentErrors: [] }
    case 'overtaken': {
      const failures = Math.min(streaks.failures, event.failuresSince)
      return { ...streaks, failures, recentErrors: streaks.recentErrors.slice(-event.failuresSince) }
    }
  }
}

function addCall({ recentCalls }: Streaks, now: number): Streaks['recentCalls'] {
  const kept = recentCalls.filter(([at]) => at > now - MINUTE_MS)
  const last = kept.at(-1)
  const sameSecond = last && Math.floor(last[0] / 1000) === Math.floor(now / 1000)
  return sameSecond ? [...kept.slice(0, -1), [now, last[1] + 1]] : [...kept, [now, 1]]
}

function trigger(
  state: LevelState,
  streaks: Streaks,
  event: LevelEvent,
  policy: Policy,
  now: Date,
): LevelChange | null {
  switch (event.type) {
    case 'call':
      if (event.sensitivePath) return stop('sensitive_path', `It touched the sensitive path ${event.sensitivePath}.`)
      if (event.read && !policy.count_reads) return tooUnsure(event.confidence, policy)
      return tooUnsure(event.confidence, policy) ?? tooFast(state, streaks, policy, now)
    case 'consent':
      return tooUnsure(event.confidence, policy)
    case 'failure': {
      if (streaks.failures < policy.failure_limit) return null
      const detail = `It failed ${plural(streaks.failures, 'time')} in a row.`
      return { level: 'manual', pinned: state.pinned, cause: 'failures', detail, errors: streaks.recentErrors }
    }
    case 'success': {
      if (streaks.successes < policy.success_limit || state.pinned || event.stepsUnreviewed) return null
      const detail = `It succeeded ${plural(streaks.successes, 'time')} in a row.`
      return { level: state.maxLevel, pinned: false, cause: 'successes', detail }
    }
    case 'progress':
    case 'overtaken':
      return null
  }
}

const stop = (cause: LevelCause, detail: string): LevelChange => ({ level: 'manual', pinned: true, cause, detail })

function tooUnsure(confidence: number | undefined, { stop_below }: Policy): LevelChange | null {
  if (confidence === undefined || confidence >= stop_below) return null
  return stop('very_low_confidence', `Its confidence fell to ${confidence}, below ${stop_below}.`)
}

function tooFast(state: LevelState, streaks: Streaks, policy: Policy, now: Date): LevelChange | null {
  const calls = callsInLastMinute(streaks, now)
  const level = LEVELS[levelRank(state.level) - 1]
  const tightenedLately = state.rateTightenedAt !== null && now.getTime() - state.rateTightenedAt.getTime() < MINUTE_MS
  if (!level || calls < policy.calls_per_minute || tightenedLately) return null
  return { level, pinned: state.pinned, cause: 'call_rate', detail: `It made ${calls} calls in a minute.` }
}
