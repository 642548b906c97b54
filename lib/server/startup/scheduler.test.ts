import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Bus } from '../bus.ts'
import { runJobs } from './scheduler.ts'

beforeEach(() => void vi.useFakeTimers({ now: 0 }))
afterEach(() => void vi.useRealTimers())

/** Starts one job, and records the times at which it runs. */
function start(run = async () => {}) {
  const shutdown = new AbortController()
  const ctx = { bus: new Bus(shutdown.signal), stopping: shutdown.signal, now: () => new Date(), log: { error() {} } }
  const runs = []
  const ended = runJobs(ctx, [{ name: 'job', pauseMs: 500, wakesOn: ['grant'], run: () => run(runs.push(Date.now())) }])
  return { bus: ctx.bus, runs, ended, shutdown }
}

test('a job runs when it is due, and otherwise every quarter of an hour', async () => {
  const { runs } = start(async (count) => (count === 1 ? new Date(7000) : null))
  await vi.advanceTimersByTimeAsync(2_000_000)
  expect(runs).toEqual([0, 7000, 907_000, 1_807_000])
})

test('a job that fell due while the machine slept runs within a minute of its waking', async () => {
  const { runs } = start(async (count) => (count === 1 ? new Date(600_000) : null))
  await vi.advanceTimersByTimeAsync(1000)
  vi.setSystemTime(3_600_000)
  await vi.advanceTimersByTimeAsync(60_000)
  expect(runs).toHaveLength(2)
})

test('only its own topics wake a job, and no more often than its pause allows', async () => {
  const { bus, runs } = start()
  bus.emit({ topic: 'memory', id: 'mem_1' })
  await vi.advanceTimersByTimeAsync(10_000)
  for (let count = 0; count < 90; count++) {
    bus.emit({ topic: 'grant', id: `grt_${count}` })
    await vi.advanceTimersByTimeAsync(10)
  }
  await vi.advanceTimersByTimeAsync(10_000)
  expect(runs).toEqual([0, 10_000, 10_500, 11_000])
})

test('a failure is retried after the pause, until it succeeds', async () => {
  const { runs } = start(async (count) => {
    if (count < 3) throw new Error('The disk is full.')
  })
  await vi.advanceTimersByTimeAsync(10_000)
  // A timer for no time takes a millisecond.
  expect(runs).toEqual([0, 501, 1002])
})

test.each([100, 5000])('a shutdown after %i ms ends the sleep', async (ms) => {
  const { runs, ended, shutdown } = start()
  await vi.advanceTimersByTimeAsync(ms)
  shutdown.abort()
  await ended
  expect(runs).toEqual([0])
})
