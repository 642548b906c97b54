import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { startBeckon, type TestBeckon } from '../../server/testing/beckon.ts'
import { claudeCode } from '../agents/claude-code/hook.ts'
import { codex } from '../agents/codex/hook.ts'
import { starterScopes } from '../connect/starter.ts'
import { HookApi } from './api.ts'
import rows from './fixtures/calls.json'
import { gateCall } from './gate.ts'

// Model-labelled calls of a coding agent, put to the hook's gate in a new repository. Nothing runs them.

const home = realpathSync(mkdtempSync(join(tmpdir(), 'beckon-calls-')))
const root = join(home, 'shop')
const sandbox = () => ({ inside: () => undefined, outside: () => undefined })
const places = { $ROOT: root, $HOME: home, $SLUG: root.replaceAll('/', '-') }

let beckon: TestBeckon
beforeAll(async () => {
  beckon = await startBeckon()
  vi.stubEnv('HOME', home)
  vi.stubEnv('BECKON_HOME', join(home, '.beckon'))
  mkdirSync(root)
  const author = ['-c', 'user.name=A', '-c', 'user.email=a@example.com']
  for (const line of ['init -q', 'commit -qm a --allow-empty', 'remote add origin https://github.com/acme/shop.git'])
    execFileSync('git', [...author, ...line.split(' ')], { cwd: root })
})
afterAll(async () => {
  vi.unstubAllEnvs()
  await beckon.close()
  rmSync(home, { recursive: true })
})

test.each(['manual', 'semi_auto', 'summary', 'auto'])('on %s, each call asks or passes as it should', async (level) => {
  const { id, key } = await beckon.addAgent({ policy: { calls_per_minute: 10_000 } })
  await beckon.admin.patch(`/agents/${id}`, { level })
  await beckon.admin.post('/grants', { agent_id: id, scopes: starterScopes(root, ['*']), lasts: 'standing' })
  const api = () => new HookApi({ url: beckon.url, secret: key, deadline: 0 })
  const wrong = []
  for (const [at, { tool, args, expected }] of rows.entries()) {
    const runner = { ...(tool === 'apply_patch' ? codex : claudeCode), sandbox }
    const hook = { runner, project: { root, url: beckon.url }, root, worktrees: [root], api }
    const input = JSON.parse(JSON.stringify(args).replace(/\$(?:ROOT|HOME|SLUG)\b/g, (name) => places[name]))
    const { type, reason } = await gateCall(hook, { session: `s${at}`, id: `c${at}`, cwd: root, name: tool, input })
    const got = type !== 'deny' ? 'pass' : reason.includes('still pending') ? 'ask' : reason
    if (got !== (level === 'manual' ? 'ask' : expected)) wrong.push({ args, got, reason })
  }
  expect(wrong).toEqual([])
})
