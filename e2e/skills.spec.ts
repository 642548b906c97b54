import { once } from 'node:events'
import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join, resolve } from 'node:path'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { connectMcp } from '../lib/server/testing/mcp.ts'
import { decideNext, nextPending, requestsOf } from '../lib/server/testing/pending.ts'
import { button, card } from './fixtures/inbox.ts'
import {
  BECKON_BIN,
  test as base,
  cleanEnv,
  expect,
  expectAccessible,
  expectOneLine,
  runCli,
  scratchDir,
  screenshot,
} from './fixtures/index.ts'
import { NO_TERMINAL, Terminal } from './fixtures/terminal.ts'
import { enterValue } from './forms-driver.ts'

const EXAMPLE = resolve('examples/skills/ship-release')
const SHARED = process.env.BECKON_SHARED_DIR
const PLAN = { headline: 'Baskets', bump: 'major' }

const test = base.extend({
  /** An agent at work in a project that has the example skill installed. */
  runner: async ({ server, addAgent }, use) => {
    const [agent, cwd] = [await addAgent(), scratchDir()]
    cpSync(EXAMPLE, join(cwd, '.claude/skills/ship-release'), { recursive: true })
    writeFileSync(join(cwd, 'package.json'), '{"scripts": {"e2e": "playwright test"}}')
    const env = {
      BECKON_URL: server.url,
      BECKON_KEY: agent.key,
      BECKON_HOME: scratchDir(),
      CLAUDE_CONFIG_DIR: scratchDir(),
    }
    const hook = async (skill, more = {}) => {
      const input = JSON.stringify({
        hook_event_name: 'PreToolUse',
        session_id: 's',
        cwd,
        tool_name: 'Skill',
        tool_input: { skill },
      })
      const { stdout } = await runCli(['hook', 'claude-code'], { env: { ...env, ...more }, input })
      return stdout && JSON.parse(stdout).hookSpecificOutput
    }
    await use({ agent, cwd, env, hook, skill: (...args) => runCli(['skill', ...args], { env, cwd }) })
  },
})

async function inBrowser(page, request, value) {
  await page.goto(request.url)
  const { skill, phase } = request.interaction
  await expect(card(page)).toContainText(`Skill ${skill.id} 1.0${phase ? ` · Phase ${phase} · Review gate` : ''}`)
  const confirms = request.kind === 'confirmation'
  const form = card(page).locator('form')
  if (confirms) {
    await button(page, 'Allow once').click()
    await expect(form.locator('[data-invalid]').first()).toBeVisible()
  }
  await enterValue(form, request.schema, value, confirms ? 'Details' : 'Answer')
  for (const [id, field] of Object.entries(request.schema.properties)) {
    if (field['x-beckon-widget'] !== 'ranked') continue
    await form.getByRole('button', { name: `Add ${field.title}` }).click()
    await button(page, `Move ${value[id][0]} up`).click()
  }
  await expectAccessible(page)
  await screenshot(page, `skill-${request.interaction.id}`)
  await button(page, confirms ? 'Allow once' : 'Send answer').click()
}

async function inTerminal(env, request, value) {
  const terminal = new Terminal(['inbox', request.id], { env })
  await terminal.sees(`Skill ${request.interaction.skill.id}`)
  const confirms = request.kind === 'confirmation'
  await terminal.act(confirms ? 'Allow once' : 'Answer')
  for (const [id, { title, type, enum: options, items, 'x-beckon-widget': widget }] of Object.entries(
    request.schema.properties,
  )) {
    const answer = value[id]
    if (widget === 'ranked') await terminal.rank(title, answer)
    else if (widget === 'textarea') await terminal.write(title, answer)
    else if (type === 'boolean') await terminal.choose(title, 'Yes')
    else if (options) await terminal.choose(title, answer)
    else if (items?.enum) await terminal.tick(title, answer)
    else if (!items) await terminal.fill(title, answer)
    else {
      await terminal.choose(title, 'Fill in')
      await terminal.choose(title, 'Add')
      await terminal.fill(`${title} 1`, answer[0])
      await terminal.choose(title, 'Done')
    }
  }
  await (confirms ? terminal.confirm() : terminal.act('Send answer'))
  expect(await terminal.exited).toBe(0)
}

// Each ranking swaps the first two options.
const JOURNEYS = [
  {
    name: 'the example skill',
    folder: EXAMPLE,
    steps: [
      [
        ['--trigger', 'before-start'],
        { ...PLAN, story: 'One\nTwo', checks: ['test', 'build'], emphasis: ['Fixes', 'New features', 'Speed'] },
      ],
      [['--id', 'breaking-changes'], { commits: ['Drop Node 18'] }],
      [['--phase', 'notes-drafted'], { accurate: true, corrections: 'Say “baskets”.' }],
      [['--id', 'publish', '--command', 'git push origin v3'], { go: true }],
      [['--id', 'announce'], { go: true }],
    ],
  },
  {
    name: 'the demo skill of the draft’s author',
    folder: SHARED && resolve(SHARED, 'cases/skills/human-interaction-demo'),
    steps: [
      [
        ['--trigger', 'before-start'],
        {
          'task-name': 'OAuth',
          scope: 'Sign-in\nonly',
          urgency: 'High — this week',
          'existing-items': ['React', 'Prisma'],
          preferences: ['Speed', 'Code quality', 'Test coverage', 'Minimal changes', 'Documentation'],
        },
      ],
      [['--phase', 'after-first-phase'], { proceed: true }],
      [['--id', 'mid-task-check'], { 'affected-areas': ['lib/auth'], 'clarification-response': 'Keep sessions.' }],
      [['--id', 'final-confirm'], { confirmed: true }],
    ],
  },
]

for (const { name, folder, steps } of JOURNEYS)
  test(`${name} gives the same values in a browser and in a terminal`, async ({ page, server, admin, runner }) => {
    test.skip(!folder, 'BECKON_SHARED_DIR is not set')
    test.skip(...NO_TERMINAL)
    test.slow()
    const person = { BECKON_URL: server.url, BECKON_TOKEN: admin.token }
    for (const [flags, value] of steps)
      for (const answer of [
        (request) => inBrowser(page, request, value),
        (request) => inTerminal(person, request, value),
      ]) {
        const running = runner.skill('run', folder, ...flags, '--json')
        const request = await nextPending(runner.agent)
        await answer(request)
        const { code, stdout } = await running
        const { values, authorized } = JSON.parse(stdout)
        const references = Object.entries(value).map(([id, each]) => [`${request.interaction.id}.${id}`, each])
        expect({ code, values, authorized }).toEqual({
          code: 0,
          values: Object.fromEntries(references),
          authorized: request.kind === 'confirmation',
        })
      }
  })

test('lint exits 0 or 1, and run refuses what it cannot do', async ({ runner: { skill, cwd } }) => {
  expect(await skill('lint', EXAMPLE)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('5 interactions, 0 problems'),
  })
  writeFileSync(
    join(cwd, 'INTERACTIONS.md'),
    '- id: a\n  trigger: on-demand\n  title: T\n  fields:\n    - {id: f, type: ranked, label: L, options: {source: script}}',
  )
  const { code, stdout } = await skill('lint', '.', '--json')
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 1, interactions: [], problems: [{ line: 5 }] })
  for (const [args, code, why] of [
    [['run', '.', '--id', 'a'], 1, /source: script/],
    [['run', EXAMPLE], 2, /Name an id, a phase or a trigger/],
    [['options', EXAMPLE], 2, /Name an id, a phase or a trigger/],
    [['run', EXAMPLE, '--id', 'pubilsh'], 2, /No block has id pubilsh/],
    [['run', EXAMPLE, '--trigger', 'on-confirmation'], 2, /Name one id: publish/],
    [['run', EXAMPLE, '--id', 'release-plan', '--options', '{"chekcs": []}'], 2, /release-plan.checks/],
    [['run', EXAMPLE, '--id', 'publish', '--action', '{"args": {}}'], 2, /--action.tool: Required/],
  ]) {
    const result = await skill(...args)
    expectOneLine(result, why)
    expect(result.code).toBe(code)
  }
})

test('options come from a file through the agent, and a token resumes', async ({ admin, runner: { skill, agent } }) => {
  const which = [EXAMPLE, '--id', 'release-plan']
  expect((await skill('options', ...which)).stdout).toMatch(/Extract: the names[\s\S]*playwright test/)
  const running = skill('run', ...which, '--options', '{"release-plan.checks": ["e2e"]}')
  await decideNext(admin, agent, 'answer', { value: { ...PLAN, checks: ['e2e'] } })
  const { stdout } = await running
  expect(stdout).toContain('release-plan.checks = ["e2e"]')
  expect(await skill('run', ...which, '--resume', /--resume (\S+)/.exec(stdout)[1])).toMatchObject({ code: 0, stdout })
})

test('a skipped question exits 0, and a skipped confirmation never does', async ({
  admin,
  runner: { skill, agent },
}) => {
  for (const [id, code] of [
    ['breaking-changes', 0],
    ['announce', 120],
  ]) {
    const running = skill('run', EXAMPLE, '--id', id)
    await decideNext(admin, agent, 'deny')
    expect((await running).code).toBe(code)
  }
  expect((await skill('run', EXAMPLE, '--id', 'announce', '--timeout', '1s')).code).toBe(121)
})

test('the hook holds a skill until its form is answered, and blocks it if that is declined', async ({
  admin,
  runner: { hook, agent },
}) => {
  const denied = (pattern) => ({ permissionDecision: 'deny', permissionDecisionReason: expect.stringMatching(pattern) })
  const declined = hook('ship-release')
  await decideNext(admin, agent, 'deny')
  expect(await declined).toMatchObject(denied(/did not start/))

  expect(await hook('ship-release', { BECKON_HOOK_WAIT: '0' })).toMatchObject(denied(/still pending/))
  await decideNext(admin, agent, 'answer', { value: PLAN })
  const started = {
    hookEventName: 'PreToolUse',
    additionalContext: expect.stringContaining('(release-plan.bump) is "major"'),
  }
  expect(await hook('ship-release')).toEqual(started)
  expect(await hook('/ship-release')).toEqual(started)
  expect(await requestsOf(agent)).toHaveLength(2)
})

test('the hook finds a plugin’s skill, blocks it while Beckon hangs, and leaves alone one without the signal', async ({
  runner: { hook, cwd, env },
}) => {
  const hanging = createServer(() => {}).listen(0, '127.0.0.1')
  await once(hanging, 'listening')
  const down = { BECKON_URL: `http://127.0.0.1:${hanging.address().port}` }
  mkdirSync(join(env.CLAUDE_CONFIG_DIR, 'plugins'))
  const plugins = { 'tools@market': [{ installPath: join(cwd, '.claude') }] }
  writeFileSync(join(env.CLAUDE_CONFIG_DIR, 'plugins/installed_plugins.json'), JSON.stringify({ plugins }))
  expect(await hook('tools:ship-release', down)).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringMatching(/no answer in time.*beckon up/),
  })
  writeFileSync(join(cwd, '.claude/skills/ship-release/SKILL.md'), '---\nhuman-interactions: false\n---')
  for (const name of ['ship-release', 'unknown']) expect(await hook(name, down)).toBe('')
  hanging.close().closeAllConnections()
})

test('beckon mcp reads the skill and its options file on the agent’s side', async ({ runner: { cwd, env } }) => {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [BECKON_BIN, 'mcp'],
    cwd,
    env: cleanEnv(env),
  })
  const client = await connectMcp('legacy', transport)
  const use = async (more) =>
    (
      await client.callTool({
        name: 'human_interact',
        arguments: { skill: 'ship-release', trigger: 'before-start', ...more },
      })
    ).structuredContent
  expect((await use()).option_tasks).toMatchObject([{ content: expect.stringContaining('playwright test') }])
  expect(await use({ options: {}, wait_seconds: 0 })).toMatchObject({
    status: 'pending',
    interaction: { proceed: false },
  })
  await client.close()
})

test('the package exports the skill reader', async () => {
  const { lintSkill, loadSkill } = await import('../dist/lib/client/skills.js')
  expect(lintSkill(await loadSkill(EXAMPLE)).interactions).toHaveLength(5)
})
