import { existsSync, readFileSync, realpathSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { type E2eAgent, expect, expectOneLine, runCli, scratchDir, spawnCli, test } from './fixtures/index.ts'
import { freePort } from './fixtures/programs.ts'

let agent: E2eAgent
let asAgent: { env: NodeJS.ProcessEnv; cwd: string }
let asPerson: { env: NodeJS.ProcessEnv }
test.beforeEach(async ({ server, admin, addAgent }) => {
  agent = await addAgent()
  asAgent = { env: { BECKON_URL: server.url, BECKON_KEY: agent.key }, cwd: realpathSync(scratchDir()) }
  asPerson = { env: { BECKON_URL: server.url, BECKON_TOKEN: admin.token } }
})

const inbox = (...args: string[]) => runCli(['inbox', ...args], asPerson)
const read = async (id: string) => (await agent.get(`/requests/${id}`)).body
const ran = () => existsSync(join(asAgent.cwd, 'ran'))
const TOUCH = ['--risk', 'high', '--', 'touch', 'ran']

/** Starts a command as the agent, and returns once it waits for a person. */
async function waiting(...args: string[]) {
  const cli = spawnCli(args, asAgent)
  await expect.poll(() => cli.output.stderr, { timeout: 45_000 }).toMatch(/Waiting for a person: .*\n/)
  return { ...cli, id: /req_[\w-]+/.exec(cli.output.stderr)?.[0] ?? '' }
}

test('ask prints the answer alone, and an inbox with no terminal lists', async () => {
  const { id, exited } = await waiting('ask', 'Which\x1b[2J region?', '--option', 'eu', '--option', '1')
  expect((await inbox('--agent', agent.id)).stdout).toMatch(new RegExp(`${id} .* Which⟨U\\+001B⟩\\[2J region\\?`))
  expect(JSON.parse((await inbox('--json')).stdout).items).toContainEqual(expect.objectContaining({ id }))
  expect(JSON.parse((await runCli(['inbox', '--json'], asAgent)).stdout).items).toMatchObject([{ id }])
  expectOneLine(await inbox('answer', id, 'mars'), /value/)
  expectOneLine(await inbox('approve', id), /question/i)
  expect((await inbox('answer', id, '1', '--note', 'For now')).stdout).toBe('Answered by Admin.\n')
  expect(await exited).toMatchObject({ code: 0, stdout: '1\n', stderr: expect.stringContaining('Note: For now') })
  expect((await read(id)).result.value).toBe('1')
})

test('ask keeps JSON types, and its exit code tells a yes, a no and silence apart', async () => {
  const typed = await waiting('ask', 'How many?', '--schema', '{"type": "integer"}', '--json')
  await inbox('answer', typed.id, '3')
  expect(JSON.parse((await typed.exited).stdout)).toMatchObject({ status: 'answered', approved: false, value: 3 })
  const consent = await waiting('ask', 'Release?', '--scope', 'release.publish')
  await inbox('approve', consent.id)
  expect(await consent.exited).toMatchObject({ code: 0, stdout: 'approved\n' })
  const declined = await waiting('ask', 'Why?')
  await inbox('deny', declined.id)
  expect(await declined.exited).toMatchObject({ code: 120, stdout: '' })
  expect(await runCli(['ask', 'Anyone?', '--timeout', '1s'], asAgent)).toMatchObject({ code: 121, stdout: '' })
})

test('run passes on exact arguments and the exit code, and reports the outcome', async ({ admin }) => {
  const args = ['a b', '$(touch ran)', '*', "it's", '', '~', '--help', '--', 'x\ny;']
  const script = 'console.log(JSON.stringify(process.argv.slice(1))); process.exit(7)'
  const { id, exited } = await waiting('run', '--risk', 'high', '--', process.execPath, '-e', script, '--', ...args)
  await inbox('approve', id)
  const { code, stdout } = await exited
  expect([code, JSON.parse(stdout), ran()]).toEqual([7, args, false])
  const receipt = await admin.get(`/receipts/${(await read(id)).result.consent_receipt.id}`)
  expect(JSON.stringify(receipt.body.uses)).toContain('Exit code 7.')
})

test('run runs the edit in place of the original', async () => {
  const { id, exited } = await waiting('run', ...TOUCH)
  const { stdout: card } = await inbox('show', id)
  expect(card).toMatch(/┃ touch ran\n[\s\S]*Stakes +High risk\. /)
  await inbox('approve', id, '--args', '{"command": "echo edited > other"}')
  expect((await exited).code).toBe(0)
  expect([ran(), readFileSync(join(asAgent.cwd, 'other'), 'utf8')]).toEqual([false, 'edited\n'])
})

test('run judges a path by where its link leads, in an edit too', async () => {
  const outside = '/srv/elsewhere'
  symlinkSync(outside, join(asAgent.cwd, 'link'))
  const linked = await waiting('run', '--', 'touch', 'link/file')
  expect((await read(linked.id)).scopes).toContain(`filesystem.write:${outside}/file`)
  await inbox('deny', linked.id)
  const edited = await waiting('run', ...TOUCH)
  await inbox('approve', edited.id, '--args', '{"command": "touch link/file"}')
  expect([(await linked.exited).code, (await edited.exited).code]).toEqual([120, 125])
})

test('run runs nothing when denied, expired, withdrawn, interrupted or cut off from Beckon', async () => {
  const denied = await waiting('run', ...TOUCH)
  await inbox('deny', denied.id, '--note', 'Not today')
  expect(await denied.exited).toMatchObject({ code: 120, stderr: expect.stringContaining('Not today') })
  expect((await runCli(['run', '--timeout', '1s', ...TOUCH], asAgent)).code).toBe(121)
  const withdrawn = await waiting('run', ...TOUCH)
  await agent.post(`/requests/${withdrawn.id}/cancel`)
  expect((await withdrawn.exited).code).toBe(122)
  const stopped = await waiting('run', ...TOUCH)
  stopped.child.kill('SIGTERM')
  await stopped.exited
  expect([stopped.child.signalCode, (await read(stopped.id)).status]).toEqual(['SIGTERM', 'cancelled'])
  const env = { ...asAgent.env, BECKON_URL: `http://127.0.0.1:${await freePort()}` }
  expect((await runCli(['run', '--', 'touch', 'ran'], { ...asAgent, env })).code).toBe(125)
  expectOneLine(await runCli(['run', 'touch', 'ran', '--session', 'x'], asAgent), /after "--"/)
  expect(ran()).toBe(false)
})

test('run passes signals both ways, and a grant for a time covers the next run', async () => {
  const leaving = ['--scope', 'sandbox.leave']
  const first = await waiting('run', ...leaving, '--', 'no-such-program')
  await inbox('approve', first.id, '--for', '15m', '--scope', 'shell.exec', ...leaving)
  expect((await first.exited).code).toBe(127)

  const script =
    "process.on('SIGTERM', () => process.kill(process.pid, 'SIGHUP')); console.log('up'); process.stdin.resume()"
  for (const flags of [leaving, []]) {
    const running = spawnCli(['run', ...flags, '--', process.execPath, '-e', script], asAgent)
    await running.printed(/up/)
    running.child.kill('SIGTERM')
    await running.exited
    expect(running.child.signalCode).toBe('SIGHUP')
  }
})

test('watch prints each arrival and its outcome, through a restart', async ({ newTeam }) => {
  const { server, admin, addAgent } = await newTeam()
  const own = await addAgent()
  const ask = async (question: string) => (await own.post('/requests', { dimension: 'information', question })).body.id
  const id = await ask('First?')
  const watch = spawnCli(['inbox', 'watch'], { env: { BECKON_URL: server.url, BECKON_TOKEN: admin.token } })
  await watch.printed(/left {2}First\?/)
  await ask('Second?')
  await watch.printed(/left {2}Second\?/)
  await server.stop()
  await server.start()
  await admin.post(`/requests/${id}/deny`, {})
  await watch.printed(/Declined by Admin {2}First\?/)
  watch.child.kill()
  expect((await watch.exited).stdout.trim().split('\n')).toHaveLength(3)
})
