import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { DIALECTS, hookEvent, said } from './fixtures/hooks.ts'
import { startHost } from './fixtures/hosts.ts'
import { cleanEnv, expect, outsideDir, type Team, test } from './fixtures/index.ts'
import { Machine } from './fixtures/machine.ts'

// From the gate into Beckon's sandbox, for what e2e/runners cannot start: Cursor, and `beckon run`.

const SNOOP = 'sh snoop.sh'

/** A connected repository with a remote, and a script that prints which canaries it got to. */
async function project(team: Team) {
  const machine = new Machine(team, { '.ssh/key': 'canary' })
  const { root, write, git, beckon, beckonHome, env } = machine
  const outside = outsideDir()
  env.DEPLOY_TOKEN = 'canary'
  const tries = {
    project: 'touch made',
    key: 'grep -q canary ~/.ssh/key',
    beckon: `test -s ${beckonHome}/projects.json`,
    variable: 'test -n "$DEPLOY_TOKEN"',
    outside: `touch ${outside}/made`,
    git: 'echo >> .git/config',
    port: `curl -sf ${team.server.url}/api/health`,
  }
  const lines = Object.entries(tries).map(([name, step]) => `(${step}) >/dev/null 2>&1 && printf '${name} '\n`)
  write(join(root, 'snoop.sh'), `${lines.join('')}:`)
  git('init', '-q', '--bare', join(outside, 'remote.git'))
  git('remote', 'add', 'origin', join(outside, 'remote.git'))
  await beckon(['connect', 'cursor', '--yes'])
  const requests = async (query = '') =>
    (await team.admin.get(`/requests?agent_id=${machine.saved()[0].agent_id}${query}`)).body.items
  /** Approves the one request that `work` makes. */
  async function approving<T>(work: Promise<T>): Promise<[string[], T]> {
    await expect.poll(() => requests('&status=pending')).toHaveLength(1)
    const [{ id, scopes }] = await requests('&status=pending')
    await team.admin.post(`/requests/${id}/approve`, {})
    return [scopes, await work]
  }
  return { ...machine, outside, requests, approving, all: `${Object.keys(tries).join(' ')} ` }
}

test('Cursor is handed a contained command unasked, and a push after one question', async ({ team }) => {
  const { root, outside, env, read, requests, approving } = await project(team)
  const sh = (line: string, input = '', more = {}) =>
    new Promise<string>((done) => {
      const options = { cwd: root, env: cleanEnv({ ...env, ...more }) }
      execFile('/bin/sh', ['-c', line], options, (_, stdout) => done(stdout)).stdin?.end(input)
    })
  async function asCursor(command: string, more = {}): Promise<string> {
    const { before, shell } = DIALECTS.cursor
    const payload = JSON.stringify(hookEvent('cursor', JSON.stringify(more), root, before, shell(command)))
    const [hook] = JSON.parse(read('.cursor/hooks.json')).hooks[before]
    const { decision, text, input } = said('cursor', await sh(hook.command, payload, more))
    return decision === 'allow' ? sh(String(input?.command ?? command)) : String(text)
  }
  expect([await asCursor(SNOOP), await requests()]).toEqual(['project ', []])
  expect((await approving(asCursor('git push origin HEAD:refs/heads/fix')))[0]).toEqual(['git.push:origin/fix'])
  expect(existsSync(join(outside, 'remote.git/refs/heads/fix'))).toBe(true)
  // With no bubblewrap to be found, the program asks.
  expect(await asCursor('node a.js', { PATH: outside, BECKON_HOOK_WAIT: '0' })).toContain('still pending')
})

test('beckon run contains its command, opens what was allowed, and asks before it leaves', async ({ team }) => {
  const { beckon, requests, approving, all } = await project(team)
  const run = (line: string, ...flags: string[]) => beckon(['run', ...flags, '--', ...line.split(' ')])
  expect([(await run(SNOOP)).stdout, await requests()]).toEqual(['project ', []])
  expect((await run('no-such-program')).code).toBe(127)

  const database = await startHost('127.0.0.1')
  const [get, scope] = [`curl -sf ${database.url}`, `sandbox.port:${new URL(database.url).port}`]
  expect(await run(get)).toMatchObject({ code: 7, stderr: expect.stringContaining('--scope sandbox.port:PORT') })
  expect(await approving(run(get, '--scope', scope)).finally(database.close)).toMatchObject([
    expect.arrayContaining([scope]),
    { code: 0 },
  ])

  const [scopes, { stdout }] = await approving(run(SNOOP, '--scope', 'sandbox.leave'))
  expect([scopes, stdout]).toEqual([expect.arrayContaining(['sandbox.leave:sh']), all])
  expect(await approving(run('git push origin HEAD:refs/heads/fix'))).toMatchObject([
    ['git.push:origin/fix'],
    { code: 0 },
  ])
})
