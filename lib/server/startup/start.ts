import type { AddressInfo } from 'node:net'
import type { Context } from '../context.ts'
import { Underway } from '../underway.ts'
import { createHandler } from './handler.ts'
import { holdRequests } from './hold-requests.ts'
import { JOBS } from './jobs.ts'
import { drain, listen } from './listen.ts'
import { createMetrics } from './metrics.ts'
import { operatorListener } from './operator.ts'
import { startJobs } from './scheduler.ts'
import { localUrl, type Settings } from './settings.ts'
import { openStorage } from './storage.ts'
import { upkeepJobs } from './upkeep.ts'

export interface RunningServer {
  /** Where it listens. People and agents use `ctx.publicUrl`, which differs behind a proxy. */
  url: string
  ctx: Context
  close(): Promise<void>
}

const GRACE_MS = 2000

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
  const underway = new Underway()
  serveWith(createHandler(ctx, settings, metrics, underway))
  const operator = operatorListener(ctx)
  storage.lock?.answerWith((request, response) => underway.add(operator(request, response)))
  const jobs = ctx.database.embedded ? [...JOBS, ...upkeepJobs(settings)] : JOBS
  const stopJobs = startJobs(ctx, jobs, metrics?.countJobFailure)
  return {
    url: localUrl(settings),
    ctx,
    close: async () => {
      // Long polls answer with what they have, and streams end.
      ctx.bus.close()
      await Promise.all([drain(server, GRACE_MS), stopJobs()])
      await underway.ended(GRACE_MS)
      await storage.close()
    },
  }
}
