import type { AddressInfo } from 'node:net'
import { type Context, GRACE_MS } from '../context.ts'
import { createHandler } from './handler.ts'
import { JOBS } from './jobs.ts'
import { drain, holdRequests, listen } from './listen.ts'
import { createMetrics } from './metrics.ts'
import { operatorListener } from './operator.ts'
import { runJobs } from './scheduler.ts'
import { localUrl, type Settings } from './settings.ts'
import { openStorage } from './storage.ts'
import { upkeepJobs } from './upkeep.ts'

export interface RunningServer {
  /** Where it listens. People and agents use `ctx.publicUrl`, which differs behind a proxy. */
  url: string
  ctx: Context
  close(): Promise<void>
}

/** Starts all of Beckon. It listens first, so that a taken port is reported before the database is touched. */
export async function startServer(wanted: Settings, onFirstStart?: () => void): Promise<RunningServer> {
  const server = await listen(wanted)
  const serveWith = holdRequests(server)
  const settings = { ...wanted, port: (server.address() as AddressInfo).port }
  const storage = await openStorage(settings, onFirstStart).catch(async (error: unknown) => {
    await drain(server, 0)
    throw error
  })
  const { ctx } = storage
  const metrics = createMetrics(ctx, settings)
  serveWith(createHandler(ctx, settings, metrics))
  const operator = operatorListener(ctx)
  storage.lock?.answerWith((request, response) => ctx.underway.add(operator(request, response)))
  const jobs = ctx.database.embedded ? [...JOBS, ...upkeepJobs(settings)] : JOBS
  const jobsEnded = runJobs(ctx, jobs, metrics?.countJobFailure)
  return {
    url: localUrl(settings),
    ctx,
    close: async () => {
      // Long polls answer with what they have, and streams end.
      ctx.stop()
      await Promise.all([drain(server, GRACE_MS), jobsEnded])
      await storage.close()
    },
  }
}
