import { spawn } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { testClient } from '../lib/server/testing/http.ts'
import { BECKON_BIN, cleanEnv, expect, expectAccessible, expectOneLine, runCli, test } from './fixtures/index.ts'
import { freePort } from './fixtures/programs.ts'

const statusAs = (url: string, host: string, headers = {}) =>
  new Promise((resolve, reject) =>
    get(url, { headers: { host, ...headers } }, (reply) => resolve(reply.resume().statusCode)).on('error', reject),
  )

test('a page runs under a strict policy with a fresh nonce, and cannot be framed', async ({ page, admin }) => {
  const response = await page.goto('/no-such-page')
  const headers = response?.headers() ?? {}
  const policy = headers['content-security-policy']
  expect(policy).toMatch(/script-src 'nonce-[^']+' 'strict-dynamic';/)
  expect(policy).toContain("frame-ancestors 'none'")
  expect(headers['x-content-type-options']).toBe('nosniff')
  expect((await page.reload())?.headers()['content-security-policy']).not.toBe(policy)
  expect(await page.evaluate(async () => (await (await fetch('/api/v1/people/me')).json()).id)).toBe(admin.id)
  await expectAccessible(page)
})

test('it answers only to its own host names', async ({ server }) => {
  const { port } = new URL(server.url)
  expect(await statusAs(`${server.url}/api/health`, `localhost:${port}`)).toBe(200)
  expect(await statusAs(`${server.url}/api/health`, `other.example.com:${port}`)).toBe(403)
  expect(await statusAs(server.url, `other.example.com:${port}`)).toBe(403)
})

test('a client that offers to upgrade to HTTP/2 is served, also once Next has loaded', async ({ server }) => {
  expect((await fetch(server.url)).status).toBe(200)
  expect(await statusAs(`${server.url}/api/health`, 'localhost', { connection: 'Upgrade', upgrade: 'h2c' })).toBe(200)
})

test('a first start makes its database, prints a set-up link that works once, and locks the directory', async ({
  newServer,
}) => {
  const server = await newServer({ postgres: null, template: false })
  await server.start()
  expect(server.process.output.stdout).toMatch(/^Making a new database in /)
  expect(server.process.output.stdout).toMatch(/on http:\/\/127\.0\.0\.1:(\d+)\n.* at http:\/\/localhost:\1\n/)
  const token = new URL(await server.setupLink()).searchParams.get('token')
  const account = { token, name: 'Admin', email: 'admin@example.com', password: 'a long password' }
  expect((await testClient(server.url).post('/setup', account)).body.authority).toEqual(['*'])
  expect((await testClient(server.url).post('/setup', account)).status).toBe(409)

  expectOneLine(await server.run(['serve', '--port', '0']), /in use by another Beckon/)
  await server.restart('SIGKILL')
  expect((await fetch(`${server.url}/api/health`)).status).toBe(200)
  expect((await fetch(`${server.url}/sign-in`)).status).toBe(200)
  expect((await server.stop('SIGINT')).stdout).not.toMatch(/link|Making|next\.config/)

  const again = ['init', '--email', 'other@example.com', '--name', 'Other']
  expectOneLine(await server.run(again, { BECKON_PASSWORD: 'a long password' }), /already has an admin/)
})

test('SIGTERM to npm start stops the server', async ({ newServer }) => {
  // Without its scripts npm skips the build, which other tests are using.
  const args = ['start', '--ignore-scripts', '--', '--port', '0']
  const npm = spawn('npm', args, { cwd: join(BECKON_BIN, '../..'), env: cleanEnv((await newServer()).env) })
  let url: string | undefined
  for await (const line of createInterface(npm.stdout)) {
    url ??= /listening on (\S+)/.exec(line)?.[1]
    if (url) npm.kill('SIGTERM')
  }
  expect(url).toBeDefined()
  await expect(fetch(`${url}/api/health`)).rejects.toThrow()
})

test('a taken port, a bad setting or an unreachable database gets one clear line', async ({ server }) => {
  const serve = (args: string[], env = {}) => runCli(['serve', '--port', '0', ...args], { env })
  const { port } = new URL(server.url)
  expectOneLine(await serve(['--port', port]), new RegExp(`Port ${port} is already in use`))
  expectOneLine(await serve(['--port', 'eighty']), /--port must be a whole number/)
  expectOneLine(await serve(['--prot', '1']), /unknown option '--prot'.*--port/)
  expectOneLine(await serve([], { BECKON_PUBLIC_URL: 'example.com' }), /BECKON_PUBLIC_URL must be/)
  expectOneLine(await serve(['--data-dir', BECKON_BIN]), /Cannot use .* as the data directory/)
  expectOneLine(await runCli(['init', '--email', 'a@example.com', '--name', 'A']), /Set BECKON_PASSWORD/)
  const unreachable = await serve([], {
    DATABASE_URL: `postgres://beckon:hunter2@127.0.0.1:${await freePort()}/beckon`,
  })
  expectOneLine(unreachable, /Cannot connect to the database "beckon" at 127\.0\.0\.1:\d+ .*Check DATABASE_URL/)
  expect(unreachable.stderr).not.toContain('hunter2')
})

test('an embedded database of another Postgres major, or a damaged one, is refused with the way out', async ({
  newServer,
}) => {
  const server = await newServer({ postgres: null })
  writeFileSync(join(server.dataDir, 'postgres/global/pg_control'), 'torn')
  expectOneLine(await server.run(['serve', '--port', '0']), /is damaged: .*control.*beckon restore/)
  writeFileSync(join(server.dataDir, 'postgres/PG_VERSION'), '17\n')
  expectOneLine(await server.run(['serve', '--port', '0']), /made by Postgres 17.*beckon backup.*beckon restore/)
})

test('behind a proxy links use the public address; metrics need their token; logs are JSON without secrets', async ({
  newTeam,
  server: plain,
}) => {
  const metricsToken = 'a-token-for-prometheus'
  const env = {
    BECKON_PUBLIC_URL: 'https://beckon.example.com',
    BECKON_METRICS_TOKEN: metricsToken,
    BECKON_LOG_LEVEL: 'debug',
  }
  const { server, admin, addAgent } = await newTeam({ env })
  const agent = await addAgent()
  const { id, url } = (await agent.post('/requests', { dimension: 'information', question: 'A private matter?' })).body
  expect(url).toMatch(/^https:\/\/beckon\.example\.com\//)
  expect(await statusAs(`${server.url}/api/health`, 'beckon.example.com')).toBe(200)
  await agent.get(`/requests/${id}`)
  for (const scope of ['git.commit', 'git.push'])
    await admin.post('/grants', { agent_id: agent.id, scopes: [scope], lasts: 'standing', max_uses: 1 })
  await agent.post('/gate', { call_id: 'spent', tool: 'shell', args: { command: 'git push' } })

  const scrape = (from: string, secret: string) =>
    fetch(`${from}/metrics`, { headers: { authorization: `Bearer ${secret}` } })
  expect((await scrape(plain.url, metricsToken)).status).toBe(404)
  expect((await scrape(server.url, admin.token)).status).toBe(401)
  const metrics = await (await scrape(server.url, metricsToken)).text()
  expect(metrics).toContain('\nbeckon_pending_requests 1\n')
  expect(metrics).toContain('\nbeckon_active_grants 1\n')
  expect(metrics).toContain('\nbeckon_database_up 1\n')
  expect(metrics).toContain('_count{method="GET",route="/api/v1/requests/:id",status="200"} 1\n')
  expect(metrics).not.toMatch(/^beckon_.* Nan$/im)

  const { stderr } = await server.stop('SIGTERM')
  const lines = stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(lines).toContainEqual(expect.objectContaining({ level: 'debug', route: '/api/v1/requests', status: 201 }))
  for (const secret of [agent.key, admin.token, admin.password, metricsToken, 'private matter'])
    expect(stderr).not.toContain(secret)
})
