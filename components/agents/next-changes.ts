import type { Agent } from '@/lib/contract/agents'
import { LEVELS, levelRank } from '@/lib/contract/common'
import { SUMMARY_STEPS } from '@/lib/core/decisions/decide'
import { LEVEL_LABELS } from '@/lib/core/wording/level-words'

export type Gauge = { label: string; count: number; limit: number; effect: string; loosens?: boolean }

function effectOfSuccesses({ level, max_level, pinned, streak }: Agent): string {
  if (levelRank(level) >= levelRank(max_level)) return 'No change: it is at its cap.'
  if (pinned) return 'No change while the level is pinned.'
  return `Then up to ${LEVEL_LABELS[max_level]}${streak.unreviewed_steps > 0 ? ', once its steps are reviewed' : ''}.`
}

/** How near each counted trigger is, and what reaching it does. */
export function nextChanges(agent: Agent): Gauge[] {
  const { level, policy, streak } = agent
  const stricter = LEVELS[levelRank(level) - 1]
  const then = policy.tighten === 'session' ? 'Then that session goes' : 'Then'
  const gauges: Gauge[] = [
    {
      label: 'Successes in a row',
      count: streak.successes,
      limit: policy.success_limit,
      effect: effectOfSuccesses(agent),
      loosens: true,
    },
    {
      label: 'Failures in a row',
      count: streak.failures,
      limit: policy.failure_limit,
      effect: stricter ? `${then} down to Manual.` : 'No change: it is on Manual.',
    },
    {
      label: 'Calls in the last minute',
      count: streak.calls_last_minute,
      limit: policy.calls_per_minute,
      effect: stricter ? `${then} down to ${LEVEL_LABELS[stricter]}.` : 'No change: it is on Manual.',
    },
  ]
  if (level !== 'summary' && streak.unreviewed_steps === 0) return gauges
  return [
    ...gauges,
    {
      label: 'Steps not reviewed',
      count: streak.unreviewed_steps,
      limit: SUMMARY_STEPS,
      effect: 'Then it waits for a review.',
    },
  ]
}
