import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DEFAULT_POLICY } from '../../contract/agents.ts'
import { LEVELS, levelRank, stricterLevel } from '../../contract/common.ts'
import { NO_STREAKS, stepLevel } from './levels.ts'

const policy = { ...DEFAULT_POLICY, success_limit: 3, calls_per_minute: 4 }
const rarely = (value, otherwise) =>
  fc.oneof({ weight: 1, arbitrary: fc.constant(value) }, { weight: 30, arbitrary: fc.constant(otherwise) })
const event = fc.oneof(
  fc.record({
    type: fc.constant('call'),
    read: fc.boolean(),
    sensitivePath: rarely('/prod', null),
    confidence: rarely(0.1, undefined),
  }),
  fc.constant({ type: 'failure', error: 'red' }),
  fc.record({ type: fc.constant('success'), stepsUnreviewed: rarely(true, false) }),
  fc.constant({ type: 'progress' }),
)
const history = fc.array(fc.tuple(event, fc.nat(15_000)), { maxLength: 120, size: 'max' })
const level = fc.constantFrom(...LEVELS)

test('only a run of successes loosens, never past the cap or a pin, and the rate tightens once a minute', () => {
  const causes = new Set()
  fc.assert(
    fc.property(level, level, fc.boolean(), history, (start, maxLevel, pinned, events) => {
      let state = { level: stricterLevel(start, maxLevel), maxLevel, pinned, rateTightenedAt: null }
      let [streaks, now, successes] = [NO_STREAKS, 0, 0]
      for (const [next, gap] of events) {
        now += gap
        successes = next.type === 'failure' ? 0 : successes + Number(next.type === 'success')
        const step = stepLevel(state, streaks, next, policy, new Date(now))
        streaks = step.streaks
        const { change } = step
        if (change) {
          causes.add(change.cause)
          expect(streaks).toEqual(NO_STREAKS)
          expect(levelRank(change.level)).toBeLessThanOrEqual(levelRank(maxLevel))
          expect(change.pinned || !state.pinned).toBe(true)
          if (levelRank(change.level) > levelRank(state.level))
            expect([successes >= 3, state.pinned, next.stepsUnreviewed]).toEqual([true, false, false])
          if (change.cause === 'call_rate') {
            expect(levelRank(state.level) - levelRank(change.level)).toBe(1)
            expect(now - (state.rateTightenedAt?.getTime() ?? -60_000)).toBeGreaterThanOrEqual(60_000)
            state = { ...state, rateTightenedAt: new Date(now) }
          }
          state = { ...state, level: change.level, pinned: change.pinned }
          successes = 0
        }
        if (next.sensitivePath || next.confidence) expect(state).toMatchObject({ level: 'manual', pinned: true })
      }
    }),
    { seed: 7, numRuns: 300 },
  )
  expect([...causes].sort()).toEqual(['call_rate', 'failures', 'sensitive_path', 'successes', 'very_low_confidence'])
})
