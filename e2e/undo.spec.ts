import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { RUNNER_NAMES } from '../lib/runner/agents/names.ts'
import { DIALECTS, hookEvent, said } from './fixtures/hooks.ts'
import { expect, expectOneLine, runCli, scratchDir, type Team, test } from './fixtures/index.ts'

async function project(team: Team) {
  const root = realpathSync(scratchDir())
  const script = 'git init -q; echo "*.db" > .gitignore; mkdir src prod; echo work | tee src/a prod/a > local.db'
  execFileSync('sh', ['-ec', script], { cwd: root })
  const agent = await team.addAgent()
  const home = { HOME: scratchDir(), BECKON_HOME: scratchDir() }
  const env = { ...home, BECKON_URL: team.server.url, BECKON_KEY: agent.key, BECKON_HOOK_WAIT: '0' }
  const beckon = (args: string[], input?: string) => runCli(args, { cwd: root, env, input })
  async function asks(runner: keyof typeof DIALECTS, command: string): Promise<boolean> {
    const { before, shell } = DIALECTS[runner]
    const event = JSON.stringify(hookEvent(runner, 's', root, before, shell(command)))
    return said(runner, (await beckon(['hook', runner], event)).stdout).decision === 'deny'
  }
  const pending = async () => (await team.admin.get(`/requests?status=pending&agent_id=${agent.id}`)).body.items
  return { root, home, beckon, asks, pending }
}

for (const runner of RUNNER_NAMES)
  test(`${runner}: a delete that can be undone passes, and beckon undo takes it back`, async ({ team }) => {
    const { root, beckon, asks } = await project(team)
    expect([await asks(runner, 'rm local.db'), await asks(runner, 'rm -r src')]).toEqual([true, false])
    execFileSync('rm', ['-r', 'src'], { cwd: root })
    const { items } = JSON.parse((await beckon(['undo', '--list', '--json'])).stdout)
    expect(items).toMatchObject([{ summary: 'Run rm -r src' }])
    expect((await beckon(['undo', items[0].call])).stdout).toContain('Put back 1 file:\n  src/a\n')
    expect(readFileSync(join(root, 'src/a'), 'utf8')).toBe('work\n')
  })

test('beckon run saves what changed while it waited, and an undo can be undone', async ({ team }) => {
  const { root, beckon, pending } = await project(team)
  expectOneLine(await beckon(['undo']), /no snapshot/)
  const running = beckon(['run', '--', 'rm', 'local.db'])
  await expect.poll(pending).toHaveLength(1)
  writeFileSync(join(root, 'local.db'), 'later')
  await team.admin.post(`/requests/${(await pending())[0].id}/approve`, {})
  expect((await running).code).toBe(0)
  expectOneLine(await beckon(['undo', 'nonsense']), /--list/)
  const [, call] = /beckon undo (\S+)/.exec((await beckon(['undo'])).stdout)
  expect(readFileSync(join(root, 'local.db'), 'utf8')).toBe('later')
  await beckon(['undo', call])
  expect(existsSync(join(root, 'local.db'))).toBe(false)
})

test('a card says whether a delete can be undone, and why not', async ({ team }) => {
  const { root, home, asks, pending } = await project(team)
  async function cardFor(command: string): Promise<string> {
    expect(await asks('claude-code', command)).toBe(true)
    const { id } = (await pending()).find(({ question }) => question.endsWith(command))
    const env = { BECKON_URL: team.server.url, BECKON_TOKEN: team.admin.token }
    return (await runCli(['inbox', 'show', id], { cwd: root, env })).stdout.replace(/\s+/g, ' ')
  }
  expect(await cardFor('rm local.db')).toContain('It cannot be undone. It deletes local.db, which git ignores.')
  const sensitive = await cardFor('rm prod/a')
  expect(sensitive).toContain('“beckon undo” puts that back')
  expect(sensitive).not.toMatch(/cannot be undone|Irreversible/)
  execFileSync('sh', ['-ec', 'rm -r snapshots; touch snapshots'], { cwd: home.BECKON_HOME })
  expect(await cardFor('rm src/a')).toContain('No snapshot could be saved')
})
