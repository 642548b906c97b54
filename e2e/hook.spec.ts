import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, symlinkSync } from 'node:fs'
import { createServer, request } from 'node:http'
import type { AddressInfo } from 'node:net'
import { RUNNER_NAMES } from '../lib/runner/agents/names.ts'
import { decideNext, nextPending, requestsOf } from '../lib/server/testing/pending.ts'
import { NOW, streakOf, terminal } from './fixtures/hook-session.ts'
import { DIALECTS, said } from './fixtures/hooks.ts'
import { expect, runCli, scratchDir, spawnCli, test } from './fixtures/index.ts'
import { freePort } from './fixtures/programs.ts'

/** Not a temporary folder, in which anything may be written. Nothing runs, so it need not exist. */
const ELSEWHERE = '/srv/elsewhere'

async function listening(server: ReturnType<typeof createServer>) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

for (const runner of RUNNER_NAMES) {
  const dialect = DIALECTS[runner]
  const { shell } = dialect
  const unasked = runner === 'cursor' || runner === 'claude-code' ? 'allow' : undefined

  test(`${runner}: a session gets its context, works unasked, shares a plan's grant and ends`, async ({ team }) => {
    const { agent, root, event, send, call } = await terminal(runner, team)
    expect((await send(event(dialect.start))).text).toContain('human_consent')
    expect(await call(dialect.bookkeeping, NOW)).toEqual({ decision: runner === 'cursor' ? 'allow' : undefined })
    for (const tool of [shell('ls'), dialect.edit(`${root}/a.ts`, 'a', 'b')])
      expect(await call(tool, NOW)).toEqual({ decision: unasked })

    const plan = { question: 'Release?', scopes: ['git.push'], grant: { lasts: 'session' } }
    const { input } = await call([dialect.consentTool, plan])
    expect(input).toEqual({ ...plan, session: 'run-1' })
    await agent.post('/requests', { dimension: 'authority', ...input })
    await decideNext(team.admin, agent, 'approve')
    expect((await call(shell('git push'), NOW)).decision).toBe(runner === 'codex' ? undefined : 'allow')

    await send(event(dialect.end))
    expect((await call(shell('git push'), NOW)).decision).toBe('deny')
  })

  test(`${runner}: it waits, and hands back a denial's comment and an edited diff`, async ({ team }) => {
    const { agent, before, send, call } = await terminal(runner, team)
    const denied = call(shell('git push'))
    await decideNext(team.admin, agent, 'deny', { comment: 'Not on a Friday.' })
    expect(await denied).toMatchObject({ decision: 'deny', text: expect.stringContaining('Not on a Friday.') })

    const event = before(dialect.edit('/etc/app.conf', 'port 80', 'port 81'))
    const editing = send(event)
    const { action } = await nextPending(agent)
    expect(action?.args.changes).toEqual([
      { path: '/etc/app.conf', diff: expect.stringMatching(/-port 80\n\+port 81$/) },
    ])
    const args = JSON.parse(JSON.stringify(action?.args).replace('81', '82'))
    await decideNext(team.admin, agent, 'approve', { args, comment: 'That one is taken.' })
    const { decision, input, text } = await editing
    expect({ decision, input }).toEqual({
      decision: 'allow',
      input: dialect.edit('/etc/app.conf', 'port 80', 'port 82')[1],
    })
    const later = await send({ ...event, tool_input: input, ...dialect.succeeded })
    expect(text ?? later.text).toMatch(/replaces the original.*That one is taken/)
  })

  test(`${runner}: a retry joins the pending request, and a late approval admits one call`, async ({ team }) => {
    const { agent, call } = await terminal(runner, team)
    const push = () => call(shell('git push'), NOW)
    expect(await push()).toMatchObject({ decision: 'deny', text: expect.stringMatching(/still pending.*then retry/) })
    await push()
    expect(await requestsOf(agent)).toHaveLength(1)
    await decideNext(team.admin, agent, 'approve')
    const retries = await Promise.all([push(), push(), push()])
    expect(retries.filter(({ decision }) => decision !== 'deny')).toHaveLength(1)
  })

  test(`${runner}: outcomes count, and an interrupted call does not`, async ({ team }) => {
    const { agent, before, send, grant } = await terminal(runner, team)
    await grant('shell.exec:npm')
    const after = async (ending: object) => {
      const event = before(shell('npm test'))
      await send(event)
      await send({ ...event, ...ending })
      return streakOf(team, agent)
    }
    expect(await after(dialect.succeeded)).toMatchObject({ successes: 1, failures: 0 })
    expect(await after(dialect.interrupted)).toMatchObject({ successes: 1, failures: 0 })
    expect(await after(dialect.failed)).toMatchObject({ successes: 0, failures: 1 })
  })

  test(`${runner}: any failure is a denial that names its cause`, async ({ team }) => {
    const { before, send } = await terminal(runner, team)
    const down = `http://127.0.0.1:${await freePort()}`
    const ls = before(shell('ls'))
    const failures: [object | string, object, RegExp][] = [
      [ls, { BECKON_URL: down }, /cannot be reached.*beckon up.*--remove/],
      [ls, { BECKON_KEY: 'wrong' }, /does not accept this agent's key/],
      [ls, { BECKON_KEY: '' }, /Set BECKON_KEY/],
      [ls, { BECKON_HOOK_WAIT: 'soon' }, /number of seconds/],
      ['{"hook_event', {}, /not JSON/],
      [{ ...ls, tool_input: null }, {}, /tool_input/],
    ]
    for (const [payload, env, why] of failures)
      expect(await send(payload, env)).toMatchObject({ decision: 'deny', text: expect.stringMatching(why) })
  })
}

test('a server that hangs or is not Beckon, and a signal, end in a denial', async ({ team }) => {
  const { agent, env, before, call } = await terminal('claude-code', team)
  const push = DIALECTS['claude-code'].shell('git push')
  for (const [server, why] of [
    [createServer(() => {}), /no answer in time/],
    [createServer((_, response) => response.end('{}')), /gave no decision/],
  ] as const) {
    expect((await call(push, { BECKON_URL: await listening(server) })).text).toMatch(why)
    server.close().closeAllConnections()
  }
  const hook = spawnCli(['hook', 'claude-code'], { env })
  hook.child.stdin.end(JSON.stringify(before(push)))
  const { id } = await nextPending(agent)
  await expect.poll(() => readdirSync(env.BECKON_HOME, { recursive: true }).join()).toContain(id)
  hook.child.kill('SIGTERM')
  expect(said('claude-code', (await hook.exited).stdout).decision).toBe('deny')
  expect(await requestsOf(agent)).toMatchObject([{ status: 'cancelled' }])
  expect((await runCli(['hook', 'claude'])).code).toBe(2)
})

test('a failure counts whatever its output holds, and though its first report is lost', async ({ team }) => {
  const { agent, env, before, send, grant } = await terminal('claude-code', team)
  await grant('shell.exec:npm')
  let reports = 0
  const line = createServer((asked, response) => {
    if (++reports === 1) return response.destroy()
    const { url, method, headers } = asked
    asked.pipe(request(env.BECKON_URL + url, { method, headers }, (reply) => reply.pipe(response)))
  })
  const event = before(['Bash', { command: 'npm test', description: 'Test \0' }])
  expect((await send(event)).decision).toBe('allow')
  const failed = { ...event, ...DIALECTS['claude-code'].failed, error: 'Exit code 1\n\0\ud800.' }
  await send(failed, { BECKON_URL: await listening(line) })
  line.close().closeAllConnections()
  expect(await streakOf(team, agent)).toMatchObject({ failures: 1 })
})

test('a comment that follows its call reaches the model though the outcome cannot be reported', async ({ team }) => {
  const { agent, before, send } = await terminal('gemini', team)
  const event = before(DIALECTS.gemini.shell('git push'))
  const allowed = send(event)
  await decideNext(team.admin, agent, 'approve', { comment: 'Tag it next.' })
  await allowed
  const down = { BECKON_URL: `http://127.0.0.1:${await freePort()}` }
  expect((await send({ ...event, ...DIALECTS.gemini.succeeded }, down)).text).toContain('Tag it next.')
})

test('a symbolic link leads neither out of the project nor to a sensitive path', async ({ team }) => {
  const outside = ELSEWHERE
  const { agent, root, call } = await terminal('claude-code', team, {
    policy: { sensitive_paths: [`${outside}/keys`] },
  })
  symlinkSync(outside, `${root}/out`)
  symlinkSync(`${outside}/keys`, `${root}/notes.txt`)
  await call(['Write', { file_path: `${root}/out/a.txt`, content: '' }], NOW)
  expect((await nextPending(agent)).scopes).toContain(`filesystem.write:${outside}/a.txt`)
  expect((await call(['Bash', { command: 'cat notes.txt' }], NOW)).text).toContain(`sensitive path ${outside}/keys`)
})

test('an edit that the tool cannot take, or that passes an unseen link, runs nothing', async ({ team }) => {
  const { agent, root, call } = await terminal('claude-code', team)
  symlinkSync(ELSEWHERE, `${root}/out`)
  for (const args of [{ command: 'git push', force: true }, { command: 'rm out/a' }]) {
    const edited = call(['Bash', { command: 'git push' }])
    await decideNext(team.admin, agent, 'approve', { args })
    expect(await edited).toMatchObject({ decision: 'deny', text: expect.stringContaining(args.command) })
  }
})

test('what is allowed spares Claude Code’s prompt, unless its mode stands against that', async ({ team }) => {
  const { root, before, send } = await terminal('claude-code', team)
  const { edit, read } = DIALECTS['claude-code']
  const inMode = async (permission_mode, tool) => (await send({ ...before(tool), permission_mode })).decision
  const change = edit(`${root}/a.ts`, 'a', 'b')
  expect(await inMode('default', change)).toBe('allow')
  expect(await inMode('plan', read(`${root}/a.ts`))).toBe('allow')
  for (const mode of ['plan', 'dontAsk']) expect(await inMode(mode, change)).toBeUndefined()
})

test("a command's own folder does not become the session's root", async ({ team }) => {
  const { call } = await terminal('gemini', team)
  expect((await call(['run_shell_command', { command: 'touch a', dir_path: ELSEWHERE }], NOW)).decision).toBe('deny')
})

test("Codex's own prompt is spared once, and only after consent", async ({ team }) => {
  const { event, send, call, grant } = await terminal('codex', team)
  const prompt = async (command: string) =>
    (await send(event('PermissionRequest', ['Bash', { command }]), NOW)).decision
  await grant('git.push')
  await call(['Bash', { command: 'git push' }])
  await call(['Bash', { command: 'touch a' }])
  expect([await prompt('touch a'), await prompt('git push'), await prompt('git push')]).toEqual([
    undefined,
    'allow',
    undefined,
  ])
})

test("Cursor's two events for one command ask once", async ({ team }) => {
  const { agent, event, send, call } = await terminal('cursor', team)
  const first = call(['Shell', { command: 'git push' }])
  await decideNext(team.admin, agent, 'approve')
  await first
  const second = { ...event('beforeShellExecution'), command: 'git push' }
  expect((await send(second, NOW)).decision).toBe('allow')
  expect((await send(second, NOW)).decision).toBe('deny')
})

test('AskUserQuestion becomes a form, whose late answer the retry collects', async ({ team }) => {
  const { agent, call } = await terminal('claude-code', team)
  const options = (...labels: string[]) => labels.map((label) => ({ label, description: `Use ${label}` }))
  const questions = [
    { question: 'Which region?', header: 'Region', options: options('eu', 'us'), multiSelect: false },
    { question: 'Which checks?', header: 'Checks', options: options('lint', 'unit', 'e2e'), multiSelect: true },
  ]
  const ask = () => call(['AskUserQuestion', { questions }], NOW)
  expect((await ask()).text).toContain('still pending')
  await decideNext(team.admin, agent, 'answer', { value: { q1: 'eu', q2: ['lint', 'e2e'] } })
  const answers = { 'Which region?': 'eu', 'Which checks?': 'lint, e2e' }
  expect(await ask()).toMatchObject({ decision: 'allow', input: { questions, answers } })
  await ask()
  await decideNext(team.admin, agent, 'deny')
  expect(await ask()).toMatchObject({ decision: 'deny', text: expect.stringContaining('declined') })
})

test('a commit made while a push waits is not pushed under its approval', async ({ team }) => {
  const { agent, root, call } = await terminal('claude-code', team)
  const identity = ['-c', 'user.name=A', '-c', 'user.email=a@example.com']
  const git = (line: string) =>
    execFileSync('git', [...identity, ...line.split(' ')], {
      cwd: root,
      env: { PATH: process.env.PATH, HOME: scratchDir() },
    })
  for (const line of ['init -qb topic', `remote add origin ${scratchDir()}`, 'commit -q --allow-empty -m First'])
    git(line)
  const push = () => call(DIALECTS['claude-code'].shell('git push'))
  const shown = async () => (await nextPending(agent)).findings.pushes?.[0]?.commits?.map(({ subject }) => subject)

  const waiting = push()
  expect(await shown()).toEqual(['First'])
  git('commit -q --allow-empty -m Second')
  await decideNext(team.admin, agent, 'approve')
  expect(await waiting).toMatchObject({ decision: 'deny', text: expect.stringContaining('changed while it waited') })

  const again = push()
  expect(await shown()).toEqual(['Second', 'First'])
  await decideNext(team.admin, agent, 'approve')
  expect((await again).decision).toBe('allow')
})
