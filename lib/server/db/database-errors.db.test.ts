import { Socket } from 'node:net'
import { PrismaPg } from '@prisma/adapter-pg'
import pg from 'pg'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startBeckon, type TestBeckon } from '../testing/beckon.ts'
import { isDatabaseDown } from './database-errors.ts'
import { PrismaClient } from './prisma/client.ts'

let server: TestBeckon
beforeAll(async () => {
  server = await startBeckon()
})
afterAll(() => server.close())

test.each(['EHOSTUNREACH', 'ENETUNREACH', 'ENETDOWN', 'EHOSTDOWN'])(
  'a connection that fails with %s is down',
  async (code) => {
    const connect = function (this: Socket) {
      return this.destroy(Object.assign(new Error(`connect ${code}`), { code, syscall: 'connect', errno: -1 }))
    }
    const pool = new pg.Pool({ stream: () => Object.assign(new Socket(), { connect }) })
    const prisma = new PrismaClient({ adapter: new PrismaPg(pool) })
    const calls = [
      pool.query('SELECT 1'),
      prisma.person.count(),
      prisma.$queryRaw`SELECT 1`,
      prisma.$transaction(async () => {}),
    ]
    expect(await Promise.all(calls.map((call) => call.catch(isDatabaseDown)))).toEqual([true, true, true, true])
  },
)

test.each([
  ['query_canceled', 503],
  ['lock_not_available', 503],
  ['disk_full', 503],
  ['division_by_zero', 500],
])('a statement that fails with %s gives %i, from the driver and from Prisma', async (condition, status) => {
  const { pool } = server.ctx.database
  const agent = await server.addAgent()
  await pool.query(`
    CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ${condition}; END';
    CREATE TRIGGER fail BEFORE INSERT ON requests EXECUTE FUNCTION fail();
    CREATE TRIGGER fail BEFORE INSERT ON tool_rules EXECUTE FUNCTION fail()`)
  server.ctx.log.level = 'silent'
  const replies = [
    await agent.post('/requests', { dimension: 'information', question: 'Where?' }),
    await server.admin.post('/tool-rules', { tool: 'drop_database', forbid: true }),
  ]
  const raw = await server.ctx.db.$executeRaw`INSERT INTO tool_rules SELECT * FROM tool_rules`.catch(isDatabaseDown)
  await pool.query('DROP FUNCTION fail CASCADE')
  expect([...replies.map((reply) => reply.status), raw]).toEqual([status, status, status === 503])
})
