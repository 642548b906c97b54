import { realpathSync } from 'node:fs'
import { RUNNER_NAMES } from '../lib/runner/agents/names.ts'
import { DIALECTS, hookEvent, said, type Tool } from './fixtures/hooks.ts'
import { expect, runCli, scratchDir, test } from './fixtures/index.ts'

test('a rule on a runner’s own name for a tool holds in its hook, and Explain agrees', async ({ newTeam }) => {
  const { server, admin, addAgent } = await newTeam()
  const agent = await addAgent()
  const root = realpathSync(scratchDir())
  const env = { BECKON_URL: server.url, BECKON_KEY: agent.key, BECKON_HOME: scratchDir(), BECKON_HOOK_WAIT: '0' }
  for (const runner of RUNNER_NAMES) {
    const { before, shell, edit } = DIALECTS[runner]
    const call = async (tool: Tool) => {
      const input = JSON.stringify(hookEvent(runner, runner, root, before, tool))
      return said(runner, (await runCli(['hook', runner], { env, input })).stdout)
    }
    const [tool, args] = shell('ls')
    const rule = (await admin.post('/tool-rules', { tool, forbid: true })).body
    expect(await call([tool, args])).toMatchObject({ decision: 'deny', text: expect.stringContaining('rule forbids') })
    expect((await admin.post(`/agents/${agent.id}/explain`, { tool, args })).body.decision).toBe('deny')
    expect((await call(edit(`${root}/a.ts`, 'a', 'b'))).decision).not.toBe('deny')
    await admin.send('DELETE', `/tool-rules/${rule.id}`)
  }
})
