import { setImmediate } from 'node:timers/promises'
import fc from 'fast-check'
import pg from 'pg'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { passGate } from '../../contract/gate.ts'
import { createGrant } from '../../contract/grants.ts'
import { startBeckon, type TestBeckon } from '../testing/beckon.ts'
import { createScratchDatabase } from '../testing/database.ts'
import { openDatabase } from './database.ts'
import { isDatabaseDown } from './database-errors.ts'
import { Prisma } from './prisma/client.ts'
import { type JsonRow, toModel } from './sql.ts'
import { TRANSACTION_MS, type Transaction } from './transaction.ts'

const MODELS = {
  agents: 'Agent',
  grants: 'Grant',
  people: 'Person',
  requests: 'Request',
  sessions: 'Session',
  team: 'Team',
  tool_rules: 'ToolRule',
}

let beckon: TestBeckon
const run = (work) => beckon.ctx.database.transaction(work)
const add = ({ write }: Transaction, key: string) => write`INSERT INTO task_outcomes VALUES ('a', ${key}, true, now())`
const stored = async (prefix: string) =>
  (await beckon.ctx.db.taskOutcome.findMany({ where: { taskId: { startsWith: prefix } } }))
    .map((row) => row.taskId)
    .sort()

beforeAll(async () => {
  beckon = await startBeckon()
})
afterAll(() => beckon.close())

test('Prisma and plain statements share one transaction, in the order of sending', async () => {
  const undone = run(async (tx) => {
    add(tx, 'shared 1')
    const [{ taskId }] = await tx.db.taskOutcome.updateManyAndReturn({
      where: { taskId: 'shared 1' },
      data: { taskId: 'shared 2' },
    })
    expect(await tx.sql`SELECT task_id FROM task_outcomes WHERE task_id = ${taskId}`).toEqual([{ task_id: 'shared 2' }])
    throw new Error('undo')
  })
  await expect(undone).rejects.toThrow('undo')
  expect(await stored('shared')).toEqual([])
})

test.each([
  ['last', async () => {}],
  ['followed by a read', ({ db }) => db.team.count()],
])('a write that nobody waited for fails the transaction when it is %s', async (key, then) => {
  const failed = run(async (tx) => {
    add(tx, key)
    add(tx, key)
    await then(tx)
  })
  await expect(failed).rejects.toThrow('duplicate key')
  expect(await stored(key)).toEqual([])
})

test.each([
  ['division by zero', ({ sql }) => sql`SELECT 1 / 0`],
  ['commit was refused', ({ db }) => db.$queryRaw`SELECT 1 / 0`],
])('a failure that the work swallows is not reported as a commit: %s', async (message, fail) => {
  const failed = run(async (tx) => {
    add(tx, 'swallowed')
    await fail(tx).catch(() => {})
  })
  await expect(failed).rejects.toThrow(message)
  expect(await stored('swallowed')).toEqual([])
})

test('nothing runs by itself when BEGIN fails', async () => {
  // An operator's cancel can land on BEGIN. This stands in for it.
  const { query } = pg.Client.prototype
  const spy = vi.spyOn(pg.Client.prototype, 'query').mockImplementation(function (config, ...rest) {
    return query.call(this, config.text?.startsWith('BEGIN') ? 'SELECT 1 / 0' : config, ...rest)
  })
  onTestFinished(() => spy.mockRestore())
  const failed = run(async (tx) => {
    add(tx, 'unbegun 1')
    await setImmediate()
    add(tx, 'unbegun 2')
    await tx.db.$executeRaw`INSERT INTO task_outcomes VALUES ('a', 'unbegun 3', true, now())`
  })
  await expect(failed).rejects.toThrow('division by zero')
  expect(await stored('unbegun')).toEqual([])
})

test('a statement that failed at its first run, or was skipped, works the next time', async () => {
  const divide = (by: number) =>
    run(({ sql }) =>
      Promise.all([sql.prepared`SELECT 6 / ${by}::int AS first`, sql.prepared`SELECT ${by}::int AS skipped`]),
    )
  await expect(divide(0)).rejects.toThrow('division by zero')
  for (const by of [2, 3]) expect(await divide(by)).toEqual([[{ first: 6 / by }], [{ skipped: by }]])
})

test('each of the statements sent together gets its own rows, with its values unchanged', async () => {
  const text = fc.string({ unit: 'binary' }).filter((each) => !each.includes('\0'))
  const date = fc.date({ min: new Date('1970-01-01'), max: new Date('9999-01-01'), noInvalidDate: true })
  const row = fc.record({ text: fc.option(text), list: fc.array(text), at: date, flag: fc.boolean() })
  const statements = fc.array(fc.tuple(row, fc.nat(3)), { maxLength: 8 })
  const echo = ({ sql }, [{ text, list, at, flag }, times]) => sql.prepared`
    SELECT ${text}::text AS text, ${list}::text[] AS list, ${at}::timestamptz AS at, ${flag}::boolean AS flag
    FROM generate_series(1, ${times}::int)`
  const echoed = fc.asyncProperty(statements, async (given) => {
    const replies = await run((tx) => Promise.all(given.map((each) => echo(tx, each))))
    expect(replies).toEqual(given.map(([values, times]) => Array(times).fill(values)))
  })
  await fc.assert(echoed, { seed: 9, numRuns: 60 })
})

test('a transaction that has ended takes no more statements', async () => {
  const ended = await run(async (tx) => tx)
  await expect(ended.sql`SELECT 1`).rejects.toThrow('had ended')
  await expect(ended.db.team.count()).rejects.toThrow()
})

test('what a failed transaction left running cannot write in the next one', async () => {
  const create = (db, taskId) => db.taskOutcome.create({ data: { agentId: 'a', taskId, ok: true, at: new Date() } })
  let kept: Transaction['db']
  let running: Promise<unknown>
  const failed = run(async ({ db }) => {
    kept = db
    running = create(db, 'stray 1').catch(() => {})
    throw new Error('undo')
  })
  await expect(failed).rejects.toThrow('undo')
  await run(async ({ db }) => {
    await running
    await expect(create(kept, 'stray 2')).rejects.toThrow('had ended')
    await create(db, 'stray, but its own')
  })
  expect(await stored('stray')).toEqual(['stray, but its own'])
})

test('a write of several statements is undone with its transaction', async () => {
  const { id } = await beckon.addAgent()
  const undone = run(async ({ db }) => {
    await db.agent.update({ where: { id }, data: { name: 'nested', owner: { update: { name: 'nested' } } } })
    throw new Error('undo')
  })
  await expect(undone).rejects.toThrow('undo')
  expect(await beckon.ctx.db.agent.count({ where: { OR: [{ name: 'nested' }, { owner: { name: 'nested' } }] } })).toBe(
    0,
  )
})

test('a write that cannot be built, and work that outlasts its time, commit nothing', async () => {
  const unbuilt = run(async (tx) => {
    add(tx, 'unfinished 1')
    tx.write(['SELECT ', ', ', ''], 1)
  })
  await expect(unbuilt).rejects.toThrow('Expected')
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  const late = run(async (tx) => {
    add(tx, 'unfinished 2')
    await tx.sql`SELECT 1`
    vi.advanceTimersByTime(TRANSACTION_MS)
    vi.useRealTimers()
  })
  await expect(late).rejects.toSatisfy(isDatabaseDown)
  expect(await stored('unfinished')).toEqual([])
})

test('of many transactions at once, exactly those that succeed are kept', async () => {
  const keys = Array.from({ length: 300 }, (_, n) => `many ${n}`)
  const results = await Promise.allSettled(
    keys.map((key, n) =>
      run(async (tx) => {
        add(tx, key)
        if (n % 3 === 1) add(tx, key)
        if (n % 2 === 0) expect(await tx.db.taskOutcome.count({ where: { taskId: key } })).toBe(1)
        if (n % 3 === 2) throw new Error('undo')
      }),
    ),
  )
  const kept = keys.filter((_, n) => n % 3 === 0)
  expect(keys.filter((_, n) => results[n].status === 'fulfilled')).toEqual(kept)
  expect(await stored('many')).toEqual(kept.sort())
})

test.runIf(process.env.TEST_DATABASE_URL)('a server’s own defaults change nothing that Beckon relies on', async () => {
  const scratch = await createScratchDatabase()
  const name = new URL(scratch.url).pathname.slice(1)
  for (const setting of [
    "default_transaction_isolation = 'repeatable read'",
    "DateStyle = 'SQL, DMY'",
    "TimeZone = 'Asia/Tokyo'",
  ])
    await beckon.ctx.database.pool.query(`ALTER DATABASE ${name} SET ${setting}`)
  const database = await openDatabase(scratch, beckon.ctx.log)
  onTestFinished(() => database.close().then(scratch.drop))
  const at = new Date('2030-01-02T03:04:05.678Z')
  const read = ({ db }) =>
    db.$queryRaw`SELECT current_setting('transaction_isolation') AS isolation, ${at.toISOString()}::timestamptz AS at`
  expect(await database.transaction(read)).toEqual([{ isolation: 'read committed', at }])
})

test.runIf(process.env.TEST_DATABASE_URL)(
  'while the server does not answer, the gate gives a 503, leaves no statement waiting, and afterwards works',
  async () => {
    const agents = [await beckon.addAgent(), await beckon.addAgent()]
    await agents[1].get('/grants')
    const call = (agent) => agent.post('/gate', { call_id: 'stalled', tool: 'read_file', args: { path: '/a' } })
    await run(async ({ sql }) => {
      await sql`LOCK TABLE agents`
      // Enough to outlast the test's time if they failed one after another.
      const callers = [agents[0], ...Array(14).fill(agents[1])]
      expect(await Promise.all(callers.map(call))).toMatchObject(callers.map(() => ({ status: 503 })))
      const waiting = () => sql`SELECT pid FROM pg_locks WHERE relation = 'agents'::regclass AND NOT granted`
      await expect.poll(waiting, { timeout: 15_000 }).toEqual([])
    })
    for (const agent of agents) expect((await call(agent)).body.decision).toBe('allow')
  },
)

test('transactions that use Prisma at once, beside Prisma’s own transactions, each stay in theirs', async () => {
  const idOf = async (query) => (await query`SELECT pg_current_xact_id()::text AS id`)[0].id
  const ours = () => run(({ db, sql }) => Promise.all([idOf(db.$queryRaw.bind(db)), idOf(sql)]))
  const own = () =>
    beckon.ctx.db.$transaction(async (db) => [await idOf(db.$queryRaw.bind(db)), await idOf(db.$queryRaw.bind(db))])
  const pairs = await Promise.all(Array.from({ length: 90 }, (_, n) => (n % 3 === 0 ? own() : ours())))
  expect(pairs.filter(([one, other]) => one !== other)).toEqual([])
  expect(new Set(pairs.flat()).size).toBe(90)
})

test('every time column, and no other, is read as a time', async () => {
  const columns = await beckon.ctx.sql<{ table: string; name: string; time: boolean }>`
    SELECT table_name AS table, column_name AS name, data_type LIKE 'timestamp%' AS time
    FROM information_schema.columns WHERE table_schema = 'public' AND table_name = ANY (${Object.keys(MODELS)})`
  const readAsTime = (table, name) => Object.values(toModel(MODELS[table], { [name]: '2030-01-01' }))[0] instanceof Date
  expect(columns.length).toBeGreaterThan(100)
  expect(columns.filter(({ table, name, time }) => readAsTime(table, name) !== time)).toEqual([])
})

test('a row that travels as JSON equals the one from Prisma', async () => {
  const { ctx, admin } = beckon
  const agent = await beckon.addAgent({ policy: { max_pending: 7 } })
  await admin.call(createGrant, { body: { agent_id: agent.id, scopes: ['git.commit'], lasts: 'standing' } })
  await admin.post('/tool-rules', { tool: 'deploy', required_authority: ['infra.change'] })
  await agent.call(passGate, { body: { call_id: 'c', session: 's', tool: 'deploy', args: { text: '"😀\\\n' } } })
  const models = {
    agents: ctx.db.agent,
    grants: ctx.db.grant,
    people: ctx.db.person,
    requests: ctx.db.request,
    sessions: ctx.db.session,
    team: ctx.db.team,
    tool_rules: ctx.db.toolRule,
  }
  for (const [table, model] of Object.entries(models)) {
    const [{ row }] = await ctx.sql<{ row: JsonRow }>`SELECT to_json(t) AS row FROM ${Prisma.raw(table)} t`
    expect(await model.findMany()).toContainEqual(toModel(MODELS[table], row))
  }
})
