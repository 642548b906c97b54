import { MINUTE_MS } from '../../contract/common.ts'
import type { Topic } from '../../contract/live.ts'
import type { Context } from '../context.ts'
import { isDatabaseDown } from '../db/database-errors.ts'

/** A job runs at least this often, in case a signal was lost. */
const LONGEST_SLEEP_MS = 15 * MINUTE_MS
/** Timers stand still while a laptop sleeps, so the clock is read this often. */
const CLOCK_MS = MINUTE_MS

/** Background work. Every process runs every job, so a job must be safe beside itself. */
export interface Job {
  name: string
  /** The shortest time between two runs, however many signals come. A run that fails is retried after it. */
  pauseMs: number
  /** The changes that can give it work, or bring its work forward. */
  wakesOn?: Topic[]
  /** Resolves to a `Date` if it is due again at a known time. */
  run(ctx: Context): Promise<unknown>
}

/** Runs each job now, and again whenever it is due or woken. Resolves once a shutdown has ended them all. */
export async function runJobs(ctx: Context, jobs: readonly Job[], onFailure?: (job: string) => void): Promise<void> {
  await Promise.all(jobs.map((job) => repeat(ctx, job, onFailure)))
}

async function repeat(ctx: Context, job: Job, onFailure?: (job: string) => void): Promise<void> {
  const watch = ctx.bus.watch(...(job.wakesOn ?? []).map((topic) => ({ topic })))
  // It watches no signal, so only a shutdown cuts it short.
  const pause = ctx.bus.watch()
  while (!ctx.stopping.aborted) {
    const dueAt = await job.run(ctx).catch((error: unknown) => {
      onFailure?.(job.name)
      if (!isDatabaseDown(error)) ctx.log.error({ err: error, job: job.name }, 'A background job failed.')
      return ctx.now()
    })
    await pause.next(job.pauseMs, ctx.stopping)
    for (let left = LONGEST_SLEEP_MS - job.pauseMs; ; left -= CLOCK_MS) {
      const ms = Math.min(left, dueAt instanceof Date ? dueAt.getTime() - ctx.now().getTime() : Infinity)
      const signalled = await watch.next(Math.max(0, Math.min(ms, CLOCK_MS)))
      if (signalled || ms <= CLOCK_MS || ctx.stopping.aborted) break
    }
  }
}
