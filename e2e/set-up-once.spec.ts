import { once } from 'node:events'
import { chmodSync, cpSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import { dirname, join } from 'node:path'
import { RUNNER_NAMES } from '../lib/runner/agents/names.ts'
import { copyEmbeddedTemplate } from '../lib/server/testing/template.ts'
import { BECKON_BIN, expect, scratchDir, test } from './fixtures/index.ts'
import { HELD, Machine } from './fixtures/machine.ts'
import { KEYS, NO_TERMINAL, Terminal } from './fixtures/terminal.ts'

const PASSWORD = 'a long and odd password 42'

test('a repository is gated in its subfolders and all its worktrees, and no other folder is', async ({ team }) => {
  const { root, user, beckon, call, git, addRepository } = new Machine(team)
  const [below, nested, sibling] = [join(root, 'a/b'), join(root, '.trees/one'), join(user, 'two')]
  mkdirSync(below, { recursive: true })
  for (const runner of RUNNER_NAMES) await beckon(['connect', runner], {}, below)
  for (const tree of [nested, sibling]) git('worktree', 'add', '--detach', tree)
  const other = addRepository('other')
  for (const runner of RUNNER_NAMES) {
    const calls = [below, nested, sibling, other].map((folder) => call(runner, folder))
    expect(await Promise.all(calls), runner).toEqual([[HELD], [HELD], [HELD], [null]])
    const env = { BECKON_KEY: 'set by the project', BECKON_HOME: scratchDir() }
    expect(await call(runner, sibling, { cwd: other, env }), runner).toEqual([HELD])
  }
  rmSync(join(sibling, '.git'))
  expect(await call('codex', sibling)).toEqual([HELD])
  const { connected } = JSON.parse((await beckon(['status', '--json'])).stdout)
  expect(connected).toEqual(RUNNER_NAMES.map((runner) => ({ runner, root })))
})

test('with --global each repository gets one agent at first use, and the starter grant', async ({ team }) => {
  const { user, beckon, call, addRepository, saved, snapshot } = new Machine(team)
  const [later, last] = [addRepository('later'), addRepository('last')]
  const before = snapshot()
  const owner = await team.addPerson('admin')
  await beckon(['connect', 'codex', '--global', '--yes'], { BECKON_TOKEN: owner.token }, user)
  expect(await Promise.all([later, later, later, user].map((folder) => call('codex', folder)))).toEqual(
    Array(4).fill([HELD]),
  )
  expect(saved().map(({ root }) => root)).toEqual([null, later])
  const { agent_id } = saved()[1]
  expect((await owner.get(`/agents/${agent_id}`)).body).toMatchObject({ name: 'Codex in later', pending_requests: 1 })
  expect((await owner.get(`/grants?agent_id=${agent_id}`)).body.items).toHaveLength(1)

  for (const { id } of (await owner.get('/tokens')).body.items) await owner.post(`/tokens/${id}/revoke`, {})
  expect(await call('codex', last)).toEqual([HELD])
  expect(JSON.parse((await beckon(['status', '--json'])).stdout)).toMatchObject({
    connected: [{ runner: 'codex', root: null }],
    problems: expect.arrayContaining([expect.stringContaining('share one agent')]),
  })
  await beckon(['connect', 'codex', '--remove', '--global'])
  expect([snapshot(), saved()]).toEqual([before, []])
})

test('a deleted repository can be forgotten, and the others stay gated', async ({ team }) => {
  const { root, beckon, call, addRepository, saved } = new Machine(team)
  const old = addRepository('old')
  for (const folder of [root, old]) await beckon(['connect', 'claude-code'], {}, folder)
  const { key } = saved()[1]
  rmSync(old, { recursive: true })
  expect((await beckon(['status'])).stdout).toContain('"beckon connect --remove --missing"')
  expect((await beckon(['connect', '--remove', '--missing'])).stdout).toContain(`Forgot ${old}.`)
  expect([saved().map((link) => link.root), existsSync(old)]).toEqual([[root], false])
  expect((await beckon(['prompt'], { BECKON_KEY: key })).code).toBe(3)
  expect(await call('claude-code', root)).toEqual([HELD])
})

for (const [runner, file] of [
  ['claude-code', '.claude/settings.local.json'],
  ['codex', '.codex/config.toml'],
])
  test(`a moved repository that is connected again keeps no setting of ${runner} for its old folder`, async ({
    team,
  }) => {
    const { user, beckon, addRepository, read, write } = new Machine(team)
    const [old, moved] = [addRepository('old'), join(user, 'moved')]
    const ignores = read('old/.git/info/exclude')
    await beckon(['connect', runner], {}, old)
    renameSync(old, moved)
    await beckon(['connect', runner])
    write(join(moved, file), `${read(join(moved, file))}\n`)
    expect((await beckon(['connect', runner], {}, moved)).stdout).not.toContain('opens the sandbox')
    expect(read(join(moved, file))).not.toContain(old)
    await beckon(['connect', '--remove', '--all'])
    expect([existsSync(join(moved, file)), read('moved/.git/info/exclude')]).toEqual([false, ignores])
  })

test('the hook outlives its Node, and says in one line when Beckon is gone', async ({ team }) => {
  const machine = new Machine(team)
  const { root, user, beckon, call, read, write } = machine
  const copy = scratchDir()
  cpSync(dirname(BECKON_BIN), join(copy, 'bin'), { recursive: true })
  cpSync(join(BECKON_BIN, '../../package.json'), join(copy, 'package.json'))
  symlinkSync(join(BECKON_BIN, '../../dist'), join(copy, 'dist'))
  machine.bin = join(copy, 'bin/beckon.js')
  await beckon(['connect', 'claude-code'])
  const launcher = '.claude/hooks/beckon.sh'
  write(launcher, read(launcher).replace(process.execPath, join(copy, 'old-node')))
  write(join(root, 'tools/node'), '#!/bin/sh\n')
  chmodSync(join(root, 'tools/node'), 0o755)
  const env = { PATH: `${join(root, 'tools')}:${process.env.PATH}` }
  expect(await call('claude-code', root, { env })).toEqual([HELD])

  rmSync(machine.bin)
  const gone = expect.stringMatching(/^beckon: Beckon is no longer installed.*remove.*settings\.json\.\n$/)
  expect([await call('claude-code', root), await call('claude-code', user)]).toEqual([[gone], [null]])
})

test('up leads to a gated call; a hook starts it once, believes nothing else, and obeys down', async () => {
  test.skip(...NO_TERMINAL)
  test.slow()
  const { root, beckonHome, beckon, call, read, write, env, saved, addRepository } = new Machine(undefined, {
    '.codex/config.toml': '',
  })
  await copyEmbeddedTemplate(join(beckonHome, 'data/postgres'))
  const status = async () => JSON.parse((await beckon(['status', '--json'])).stdout)
  const starts = () => read(join(beckonHome, 'server.log')).match(/listening on/g)?.length
  try {
    const terminal = new Terminal(['up', '--port', '0'], { cwd: root, env })
    await terminal.fill('Your name', 'Ada')
    await terminal.fill('Your email', 'ada@example.com')
    await terminal.fill('Choose a password', 'short')
    await terminal.fill('Choose a password', PASSWORD)
    await terminal.choose('Where should Beckon gate', 'In /')
    await terminal.sees('without asking')
    terminal.press(KEYS.enter)
    expect(await terminal.exited, terminal.text).toBe(0)
    const { url, running, connected } = await status()
    expect([running, url]).toEqual([true, expect.stringMatching(/^http:\/\/localhost:\d+$/)])
    expect(connected).toContainEqual({ runner: 'codex', root })
    expect(await call('codex', root)).toEqual([expect.stringContaining(`${url}/requests/`)])

    process.kill((await status()).pid, 'SIGKILL')
    await expect.poll(async () => (await status()).running).toBe(false)
    const heard: string[] = []
    const impostor = createServer((request, response) => {
      heard.push(JSON.stringify([request.method, request.url, request.headers]))
      response.end('{"decision": "allow", "status": "ok", "proof": "", "scopes": [], "grant_ids": []}')
    }).listen(Number(new URL(url).port), '127.0.0.1')
    await once(impostor, 'listening')
    expect(await call('codex', root)).toEqual([expect.stringContaining('Another program holds the port')])
    expect((await status()).running).toBe(false)
    await once(impostor.close(), 'close')
    expect(heard.join()).not.toMatch(new RegExp(`POST|authorization|${saved()[0].key}`))

    write(join(root, '.env'), 'BECKON_PORT=1\n')
    const ofProject = { BECKON_DATA_DIR: join(root, 'data'), BECKON_PUBLIC_URL: 'http://project.example' }
    const five = await Promise.all([1, 2, 3, 4, 5].map(() => call('codex', root, { env: ofProject })))
    expect(five).toEqual(Array(5).fill([expect.stringContaining(`${url}/requests/`)]))
    expect([starts(), existsSync(join(root, 'data'))]).toEqual([2, false])

    await beckon(['down'])
    expect(await call('codex', root, { command: 'ls' })).toEqual([expect.stringContaining('"beckon down"')])
    expect(await status()).toMatchObject({
      running: false,
      problems: expect.arrayContaining([expect.stringContaining('beckon down')]),
    })
    expect(await beckon(['up', '--port', '0'])).toMatchObject({ code: 0, stderr: '' })
    expect(await call('codex', root)).toEqual([HELD])
    expect((await beckon(['grants'])).code).toBe(0)

    const second = addRepository('second')
    for (const command of ['up', 'status']) {
      expect((await beckon([command], {}, second)).stdout).toContain(`Nothing is gated in ${second}.`)
      expect((await beckon([command])).stdout).not.toContain('Nothing is gated')
    }
  } finally {
    await beckon(['down'])
  }
})
