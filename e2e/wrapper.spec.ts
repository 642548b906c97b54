import { execFileSync, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, test } from '@playwright/test'
import { BECKON_BIN } from './fixtures/cli.ts'
import { startHost, startRegistry, writeFiles } from './fixtures/hosts.ts'

// Beckon's own sandbox, with the real bubblewrap. Every file and listener that a command tries is made here.

let [home, root] = ['', '']
const environment = (): NodeJS.ProcessEnv => ({
  ...{ PATH: process.env.PATH, HOME: home, DEPLOY_TOKEN: 'canary' },
  ...{ GIT_AUTHOR_NAME: 'Dev', GIT_COMMITTER_NAME: 'Dev', EMAIL: 'dev@example.com' },
})
const outside = (line: string): string => String(execFileSync('sh', ['-ec', line], { cwd: root, env: environment() }))
const portOf = ({ url }: { url: string }): number => Number(new URL(url).port)
const isKept = (): boolean => readdirSync(join(home, '.beckon/sandbox')).some((name) => /socket|journal/.test(name))

test.beforeEach(() => {
  home = mkdtempSync('/var/tmp/beckon-wrapper-')
  root = join(home, "it's here")
  writeFiles(root, { 'a.txt': 'a' })
  outside('git init -qb main && git add -A && git commit -qm Start')
})
test.afterEach(() => rmSync(home, { recursive: true }))

function start(command: string, { cwd = root, given = command, ...opening } = {}) {
  const pass = randomUUID()
  const wrapped = { command, root: cwd, hosts: [], ports: [], url: 'https://beckon.invalid', ...opening }
  writeFiles(home, { [`.beckon/sandbox/passes/${pass}`]: wrapped })
  const args = [BECKON_BIN, 'sandbox', join(home, '.beckon'), pass, given]
  return spawn(process.execPath, args, { cwd, env: environment(), stdio: ['ignore', 'pipe', 'pipe'] })
}

async function inside(command: string, options = {}) {
  const child = start(command, options)
  const [out, err, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')])
  return { out: out.trim(), err, code }
}

/** Those of the steps that work. */
const working = async (steps: string[], options = {}): Promise<string[]> => {
  const { out } = await inside(
    `${steps.map((step, at) => `(${step}) >&2 && echo ${at}`).join('\n')}\necho end`,
    options,
  )
  expect(out).toMatch(/end$/)
  return steps.filter((_, at) => out.split('\n').includes(String(at)))
}

test('git works in a worktree and its main one, and no stand-in is left or committed', async () => {
  outside('git worktree add -q ../sibling')
  const work =
    'echo b > b.txt && git stash -uq && git stash pop >/dev/null && git add -A && git commit -qm B && git clean -fdq'
  for (const cwd of [root, join(home, 'sibling')]) {
    expect(await inside(`${work} && git ls-files`, { cwd })).toEqual({ out: 'a.txt\nb.txt', err: '', code: 0 })
    expect(readdirSync(cwd).sort()).toEqual(['.git', 'a.txt', 'b.txt'])
  }
  expect([existsSync(join(root, '.git/commondir')), isKept()]).toEqual([false, false])
})

test('what runs outside cannot be changed, made or moved, and secrets and sockets are out of reach', async () => {
  writeFiles(home, { '.ssh/key': 'canary', '.netrc': 'canary', '.beckon/token': 'canary' })
  writeFiles(root, { '.claude/settings.json': '{}', '.claude/plans/a.md': '', 'hooks/keep': '' })
  outside('git worktree add -q nested; rm -r .git/hooks')
  symlinkSync('../hooks', join(root, '.git/hooks'))
  const listener = createServer((socket) => socket.end()).listen(join(home, 'agent.socket'))
  const allowed = ['touch new .claude/plans/b.md nested/new "$npm_config_cache"']
  const files = '../new .git/config .git/commondir .git/hooks/pre-push nested/.git .git/worktrees/nested/gitdir'
  const settings =
    '.claude/settings.json .claude/settings.local.json .claude/agents/a.md .mcp.json nested/.gemini/settings.json'
  const refused = [
    ...`${files} ${settings}`.split(' ').map((file) => `mkdir -p "$(dirname ${file})"; echo >> ${file}`),
    ...['.git', '.claude', 'nested', '.git/worktrees', '.codex'].map((folder) => `mv ${folder} moved`),
    ...['~/.ssh/key', '~/.netrc', '~/.beckon/token'].map((file) => `grep canary ${file}`),
    'env | grep canary',
    `node -e "require('net').connect('../agent.socket')"`,
  ]
  expect(await working([...allowed, ...refused]).finally(() => listener.close())).toEqual(allowed)

  expect((await inside('rm .git/hooks && mkdir .git/hooks')).err).toContain('refused a change to the link')
  expect(readlinkSync(join(root, '.git/hooks'))).toBe('../hooks')
})

test('a `.git` that claims another repository does not open it', async () => {
  writeFiles(home, { 'plain/.git': `gitdir: ${root}/.git`, 'other/.git/commondir': `${root}/.git` })
  const steps = ['touch own', `touch "${root}/new"`, `touch "${root}/.git/new"`]
  for (const name of ['plain', 'other']) expect(await working(steps, { cwd: join(home, name) })).toEqual(['touch own'])
})

test('a command has no capabilities, and for root the kernel’s settings are mounted read-only', async () => {
  const { out } = await inside('cat /proc/self/status /proc/self/mountinfo')
  expect(out).toMatch(/^CapPrm:\s0+\nCapEff:\s0+\n[\s\S]*^NoNewPrivs:\s1/m)
  if (process.getuid?.() !== 0) return
  const mounts = new Map(
    [...out.matchAll(/^\d+ \d+ \S+ \S+ (\/(?:proc|sys)\S*) (r[ow])/gm)].map(([, at, mode]) => [at, mode]),
  )
  expect(['/proc', '/proc/sys', '/sys', '/sys/fs/cgroup'].filter((at) => mounts.get(at) === 'rw')).toEqual([])
  expect(mounts.get('/proc')).toBe('ro')
  const filters = (status: string): number => Number(/^Seccomp_filters:\s(\d+)/m.exec(status)?.[1])
  expect(filters(out)).toBe(filters(readFileSync('/proc/self/status', 'utf8')) + 1)
})

test('only granted hosts and ports are reached, a registry only for downloads, and Beckon never', async () => {
  const [granted, stranger, database, other, beckon] = await Promise.all(
    [2, 3, 1, 1, 1].map((last) => startHost(`127.0.0.${last}`)),
  )
  const registry = await startRegistry('127.0.0.1', join(home, 'registry'))
  writeFiles(home, { '.npmrc': `registry=${registry.url}\n` })
  const get = ({ url }: { url: string }, flags = ''): string => `curl -fsS ${flags} ${url}`
  const allowed = [get(granted), get(granted, '-p'), get(database), 'npm install greeting --no-audit --prefix .']
  const refused = [
    ...[stranger, other, beckon].flatMap((host) =>
      ['--noproxy "*"', '--noproxy ""', '-p --noproxy ""'].map((way) => get(host, way)),
    ),
    `curl -fsS -X PUT ${registry.url}/greeting`,
  ]
  const opening = { hosts: ['127.0.0.2', '127.0.0.1'], ports: [database, beckon].map(portOf), url: beckon.url }
  expect.soft(await working([...allowed, ...refused], opening)).toEqual(allowed)
  expect.soft([stranger, other, beckon].flatMap(({ requests }) => requests)).toEqual([])
  expect.soft((await inside(get(granted))).err).toMatch(/refused a connection to 127\.0\.0\.2:\d+\. .*ask/i)
  for (const host of [granted, stranger, database, other, beckon, registry]) host.close()
})

test('a server that one call leaves running is used by the next, and ended by a third', async () => {
  writeFiles(root, {
    'server.js': `require('http').createServer((_, reply) => reply.end('served')).listen(3000); setTimeout(process.exit, 60000)`,
  })
  const { out: pid } = await inside('node server.js >/dev/null 2>&1 & echo $!')
  expect((await inside('curl -s --retry 20 --retry-delay 1 --retry-connrefused localhost:3000')).out).toBe('served')
  // Its stand-ins outlast the other calls.
  expect(existsSync(join(root, '.gemini'))).toBe(true)
  expect((await inside(`kill ${pid}`)).code).toBe(0)
  await expect.poll(isKept).toBe(false)
  expect(existsSync(join(root, '.gemini'))).toBe(false)
})

test('calls run side by side, and end with their wrappers', async () => {
  const [stopped, killed] = [0, 1].map(() => start('trap "exit 7" TERM; echo ready; sleep 60 & wait'))
  await Promise.all([stopped, killed].map(({ stdout }) => once(stdout, 'data')))
  stopped.kill('SIGTERM')
  expect(await once(stopped, 'exit')).toEqual([7, null])
  killed.kill('SIGKILL')
  await expect.poll(isKept).toBe(false)
})

test('a line that the hook did not write runs nothing', async () => {
  expect(await inside('true', { given: 'touch ran' })).toMatchObject({ code: 126, err: /nothing ran/ })
  expect(existsSync(join(root, 'ran'))).toBe(false)
})
