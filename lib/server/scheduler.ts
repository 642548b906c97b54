import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '../platform/context.ts'
import { isDatabaseDown } from '../platform/database-errors.ts'

/** Background work. Every process runs every job, so a job must be safe beside itself. */
export interface Job {
  name: string
  everyMs: number
  run(ctx: Context): Promise<unknown>
}

/** Runs each job now and then at its interval, never overlapping itself. Returns the way to stop them all. */
export function startJobs(ctx: Context, jobs: readonly Job[], onFailure?: (job: string) => void): () => Promise<void> {
  const stopped = new AbortController()
  setMaxListeners(jobs.length + 1, stopped.signal)
  const loops = jobs.map((job) => repeat(ctx, job, stopped.signal, onFailure))
  return async () => {
    stopped.abort()
    await Promise.all(loops)
  }
}

async function repeat(ctx: Context, job: Job, stopped: AbortSignal, onFailure?: (job: string) => void): Promise<void> {
  while (!stopped.aborted && !ctx.bus.closed) {
    await job.run(ctx).catch((error: unknown) => {
      onFailure?.(job.name)
      if (!isDatabaseDown(error)) ctx.log.error({ err: error, job: job.name }, 'A background job failed.')
    })
    // A stop ends the wait early, and then the loop.
    await sleep(job.everyMs, undefined, { signal: stopped }).catch(() => {})
  }
}
