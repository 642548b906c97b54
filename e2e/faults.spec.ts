import { once } from 'node:events'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import { Beckon } from '../lib/client/index.ts'
import { watchChanges } from '../lib/contract/live.ts'
import { createRequest, getRequest } from '../lib/contract/request-operations.ts'
import { testClient } from '../lib/server/testing/http.ts'
import { DATABASES, test } from './fixtures/both-databases.ts'
import { type E2eAgent, expect } from './fixtures/index.ts'
import { Load } from './fixtures/load.ts'
import { NGINX, startNginx } from './fixtures/nginx.ts'
import { freePort, lacking } from './fixtures/programs.ts'

const QUESTION = { dimension: 'information', question: 'Which region?' } as const
const KILL_ROUNDS = 20

const ask = (agent: E2eAgent) => agent.call(createRequest, { body: QUESTION })

/** An agent that waits through the real client. */
async function startWaiting(url: string, { key }: E2eAgent) {
  const handle = await new Beckon({ url, key }).askLater(QUESTION)
  return { id: handle.id, reply: handle.wait() }
}

// Each test has its own Beckon, and this file is the longest.
test.describe.configure({ mode: 'parallel' })

for (const kind of DATABASES) {
  test.describe(`on ${kind}`, () => {
    test(`${KILL_ROUNDS} rounds of kill -9 under load lose nothing, and a waiting agent gets its answer`, async ({
      newTeam,
      on,
    }) => {
      test.setTimeout(900_000)
      const team = await newTeam(await on(kind))
      const waiting = await startWaiting(team.server.url, await team.addAgent())
      const load = await Load.create(team)
      for (let round = 0; round < KILL_ROUNDS; round += 1) {
        load.start()
        // A different point of the clients' cycles in each round.
        await load.progress(20 + round)
        await team.server.stop('SIGKILL')
        await load.stop()
        await team.server.start()
      }
      await team.admin.post(`/requests/${waiting.id}/answer`, { value: 'eu' })
      expect(await waiting.reply).toMatchObject({ value: 'eu' })
      await load.expectInvariants()
    })

    test('of 20 simultaneous answers exactly one wins', async ({ newTeam, on }) => {
      const { admin, addAgent } = await newTeam(await on(kind))
      const agent = await addAgent()
      for (let round = 0; round < 5; round += 1) {
        const { id } = await ask(agent)
        const waiting = agent.call(getRequest, { params: { id }, query: { wait: 100 } })
        const answers = Array.from({ length: 20 }, (_, index) =>
          admin.post(`/requests/${id}/answer`, { value: `answer ${index}` }),
        )
        const statuses = (await Promise.all(answers)).map(({ status }) => status)
        expect(statuses.toSorted()).toEqual([200, ...Array(19).fill(409)])
        expect((await waiting).result?.value).toBe(`answer ${statuses.indexOf(200)}`)
        expect((await admin.get(`/audit?request_id=${id}&type=request.settled`)).body.items).toHaveLength(1)
      }
    })

    test('SIGTERM ends streams, long polls and stalled uploads, and waits for none of them', async ({
      newTeam,
      on,
    }) => {
      const { server, admin, addAgent } = await newTeam(await on(kind))
      const agent = await addAgent()
      const { id } = await ask(agent)
      const polling = agent.get(`/requests/${id}?wait=120`)
      const stalled = connect(Number(new URL(server.url).port), '127.0.0.1').on('error', () => {})
      const stalledReply = text(stalled).catch(() => '')
      await once(stalled, 'connect')
      stalled.write('POST /api/v1/login HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{')
      const stream = await fetch(`${server.url}/api/v1${watchChanges.path}`, {
        headers: { authorization: `Bearer ${admin.token}` },
      })
      expect(stream.status).toBe(200)

      const { code, stderr } = await server.stop('SIGTERM')
      // Had Beckon waited for the upload, its time limit would have answered it with 408.
      expect(await stalledReply).not.toContain('408')
      expect(code).toBe(0)
      expect(stderr).not.toContain('"level":"error"')
      expect((await polling).body).toMatchObject({ id, status: 'pending' })
      expect(await stream.text()).toContain('data:')
    })

    test('a burst of 3,000 requests from one agent is served, and another agent does not queue behind it', async ({
      newTeam,
      on,
    }) => {
      test.setTimeout(600_000)
      const { admin, addAgent } = await newTeam(await on(kind))
      const [burst, atOnce] = [3000, 500]
      const noisy = await addAgent({ policy: { max_pending: burst } })
      const quiet = await addAgent()
      let sent = 0
      let served = 0
      const flood = Array.from({ length: atOnce }, async () => {
        while (sent < burst) {
          sent += 1
          await ask(noisy)
          served += 1
        }
      })
      await expect.poll(() => served, { timeout: 300_000, intervals: [20] }).toBeGreaterThan(atOnce)

      const before = served
      const { id } = await ask(quiet)
      await admin.post(`/requests/${id}/answer`, { value: 'eu' })
      expect((await quiet.get(`/requests/${id}`)).body.status).toBe('answered')
      // In one shared queue, each of those three calls would have waited for `atOnce` of the others.
      expect(served - before).toBeLessThan(atOnce)

      await Promise.all(flood)
      expect((await noisy.post('/requests', QUESTION)).status).toBe(429)
    })
  })
}

for (const mode of ['fast', 'immediate'] as const) {
  test(`Postgres restarts (${mode}) under load while agents wait, and meanwhile the gate allows nothing`, async ({
    newTeam,
    cluster,
  }) => {
    const postgres = await cluster()
    const team = await newTeam({ postgres: postgres.url })
    const agent = await team.addAgent()
    const waiters = await Promise.all(Array.from({ length: 10 }, () => startWaiting(team.server.url, agent)))
    const load = await Load.create(team)
    load.start()
    await load.progress(50)

    await postgres.stop(mode)
    const health = await fetch(`${team.server.url}/api/health`)
    const gate = await agent.post('/gate', { call_id: 'while-down', tool: 'read_file', args: { path: '/repo/a' } })
    await postgres.start()
    expect([health.status, gate.status]).toEqual([503, 503])

    await load.progress(50)
    await load.stop()
    for (const { id, reply } of waiters) {
      await team.admin.post(`/requests/${id}/answer`, { value: id })
      expect(await reply).toMatchObject({ value: id })
    }
    await load.expectInvariants()
  })
}

test('an answer given while the listening connection is lost still wakes its waiter, and the connection comes back', async ({
  newTeam,
  newServer,
  cluster,
}) => {
  const postgres = await cluster()
  const team = await newTeam({ postgres: postgres.url })
  const other = await newServer({ env: { DATABASE_URL: team.server.env.DATABASE_URL } })
  await other.start()
  const agent = await team.addAgent()
  const answerElsewhere = async (id: string) =>
    testClient(other.url, team.admin.token).post(`/requests/${id}/answer`, { value: 'eu' })
  const listeners = "FROM pg_stat_activity WHERE application_name = 'beckon-listen'"

  const { id } = await ask(agent)
  const waiting = agent.get(`/requests/${id}?wait=120`)
  const load = await Load.create(team)
  load.start()
  await load.progress(50)
  expect(await postgres.query(`SELECT pg_terminate_backend(pid, 10000) ${listeners}`)).toHaveLength(2)
  await answerElsewhere(id)
  expect((await waiting).body.status).toBe('answered')

  await expect.poll(() => postgres.query(`SELECT pid ${listeners} AND state = 'idle' AND query <> ''`)).toHaveLength(2)
  await load.stop()
  await load.expectInvariants()
})

test('two processes behind nginx: asked on one, answered on the other, and one of them killed', async ({
  newTeam,
  newServer,
  cluster,
}) => {
  test.skip(...lacking(NGINX, 'nginx'))
  const port = await freePort()
  const url = `http://127.0.0.1:${port}`
  const team = await newTeam({ postgres: (await cluster()).url, env: { BECKON_PUBLIC_URL: url } })
  const other = await newServer({ env: team.server.env })
  await other.start()
  const stopNginx = await startNginx(port, [team.server.url, other.url])
  try {
    const agent = await team.addAgent()
    const request = await ask(agent)
    expect(request.url.startsWith(`${url}/`)).toBe(true)
    const onFirst = agent.get(`/requests/${request.id}?wait=120`)
    const waiters = await Promise.all(Array.from({ length: 6 }, () => startWaiting(url, agent)))
    await testClient(other.url, team.admin.token).post(`/requests/${request.id}/answer`, { value: 'eu' })
    expect((await onFirst).body.result.value).toBe('eu')

    const load = await Load.create(team, url)
    load.start()
    await load.progress(100)
    await team.server.stop('SIGKILL')
    await load.progress(100)
    await load.stop()
    for (const { id, reply } of waiters) {
      await testClient(url, team.admin.token).post(`/requests/${id}/answer`, { value: id })
      expect(await reply).toMatchObject({ value: id })
    }
    await load.expectInvariants()
  } finally {
    await stopNginx()
  }
})
