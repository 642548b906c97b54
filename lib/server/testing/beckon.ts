import { deepEqual } from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import pino from 'pino'
import { createAgent, type NewAgent } from '../../contract/agents.ts'
import type { Role } from '../../contract/common.ts'
import { type Context, closeContext, openContext } from '../context.ts'
import { createApi } from '../http/api.ts'
import { newId } from '../ids.ts'
import { MIGRATIONS_DIR } from '../package-files.ts'
import { newSecret, TOKEN_PREFIX } from '../secrets.ts'
import { readBody } from '../services/audit/body.ts'
import { JOBS } from '../startup/jobs.ts'
import { runJobs } from '../startup/scheduler.ts'
import { createScratchDatabase } from './database.ts'
import { misfits } from './events.ts'
import { type TestClient, testClient } from './http.ts'
import { createScratchDirectory } from './template.ts'

export type TestPerson = TestClient & { id: string; name: string; email: string }
export type TestAgent = TestClient & { id: string; key: string }

export interface TestBeckon {
  url: string
  ctx: Context
  /** An admin whose authority is `*`. */
  admin: TestPerson
  nobody: TestClient
  addPerson(role: Role, authority?: string[]): Promise<TestPerson>
  addAgent(settings?: Partial<NewAgent>, owner?: TestPerson): Promise<TestAgent>
  /** Moves Beckon's clock forward. */
  advance(ms: number): void
  /** Runs each background job once. */
  runJobs(): Promise<void>
  close(): Promise<void>
}

async function addPerson(ctx: Context, role: Role, authority: string[]): Promise<TestPerson> {
  const id = newId('per')
  const person = { id, name: `${role} ${id.slice(-4)}`, email: `${id}@example.com` }
  const { text, hash, hint } = newSecret(TOKEN_PREFIX)
  const token = { id: newId('tok'), name: 'test', hash, hint, createdAt: ctx.now() }
  await ctx.db.person.create({ data: { ...person, role, authority, tokens: { create: token } } })
  return { ...person, ...testClient(ctx.publicUrl, text) }
}

/**
 * The real API on a loopback port, over a fresh database: on the server in `TEST_DATABASE_URL`, else embedded.
 * Background jobs run only through `runJobs`, unless `jobs` is true. Closing it fails if an audit event does not
 * fit its schema, unless the test has `madeUpEvents`.
 */
export async function startBeckon({ jobs = false, madeUpEvents = false } = {}): Promise<TestBeckon> {
  const scratch = (await createScratchDatabase()) ?? (await createScratchDirectory())
  const server = createServer({ keepAliveTimeout: 120_000 }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  let offsetMs = 0
  const ctx = await openContext({
    location: scratch,
    migrationsDir: MIGRATIONS_DIR,
    log: pino({ level: 'error' }),
    publicUrl: url,
    protectedPaths: ['/var/lib/beckon'],
    now: () => new Date(Date.now() + offsetMs),
  })
  server.on('request', getRequestListener(createApi(ctx).fetch, { overrideGlobalObjects: false }))
  const jobsEnded = runJobs(ctx, jobs ? JOBS : [])
  const admin = await addPerson(ctx, 'admin', ['*'])
  return {
    url,
    ctx,
    admin,
    nobody: testClient(url),
    addPerson: (role, authority = []) => addPerson(ctx, role, authority),
    addAgent: async (settings, owner = admin) => {
      const { id, key } = await owner.call(createAgent, { body: { name: 'test agent', ...settings } })
      return { id, key, ...testClient(url, key) }
    },
    advance: (ms) => {
      offsetMs += ms
    },
    runJobs: async () => {
      for (const job of JOBS) await job.run(ctx)
    },
    close: async () => {
      ctx.stop()
      await jobsEnded
      server.close().closeAllConnections()
      const events = madeUpEvents ? [] : await ctx.db.auditEvent.findMany({ select: { body: true, text: true } })
      await closeContext(ctx)
      await scratch.drop()
      deepEqual(misfits(events.map(readBody)), [])
    },
  }
}
