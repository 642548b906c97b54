import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '../context.ts'
import { isDatabaseDown } from '../db/database-errors.ts'
import { Underway } from '../underway.ts'

const LEFT_WORK_MS = 2000

/** Background work. Every process runs every job, so a job must be safe beside itself. */
export interface Job {
  name: string
  everyMs: number
  /** It may give a list of work that it leaves running, for which a stop then waits. */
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
  const left = new Underway()
  while (!stopped.aborted && !ctx.bus.closed) {
    const result = await job.run(ctx).catch((error: unknown) => {
      onFailure?.(job.name)
      if (!isDatabaseDown(error)) ctx.log.error({ err: error, job: job.name }, 'A background job failed.')
    })
    if (Array.isArray(result)) for (const work of result) left.add(work)
    // A stop ends the wait early, and then the loop.
    await sleep(job.everyMs, undefined, { signal: stopped }).catch(() => {})
  }
  await left.ended(LEFT_WORK_MS)
}
