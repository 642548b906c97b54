import { createHash } from 'node:crypto'
import { linkSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { decideNext, nextPending, requestsOf } from '../lib/server/testing/pending.ts'
import { NOW, streakOf, terminal } from './fixtures/hook-session.ts'
import { DIALECTS, hookEvent, said, type Tool } from './fixtures/hooks.ts'
import { expect, runCli, scratchDir, test } from './fixtures/index.ts'

function write(root: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    writeFileSync(join(root, name), text)
  }
}

const PATCH = '*** Begin Patch\n*** Delete File: a.txt\n*** End Patch'

test('Codex: a patch run through the shell asks once, for the right path, and its outcome counts', async ({ team }) => {
  const { agent, root, before, send } = await terminal('codex', team)
  const outer = before(['Bash', { command: `cd sub && apply_patch <<'EOF'\n${PATCH}\nEOF` }])
  const first = send(outer)
  const { scopes } = await decideNext(team.admin, agent, 'approve')
  expect(scopes).toEqual([`filesystem.delete:${root}/sub/a.txt`, `filesystem.write:${root}/sub/a.txt`])
  await first
  const inner = {
    ...before(['apply_patch', { command: PATCH }]),
    cwd: `${root}/sub`,
    parent_tool_use_id: outer.tool_use_id,
  }
  expect(await send(inner, NOW)).toEqual({})
  await send({ ...inner, ...DIALECTS.codex.succeeded })
  expect(await streakOf(team, agent)).toMatchObject({ successes: 1 })
  expect((await send(inner, NOW)).decision).toBe('deny')
})

test('Codex: a review asks nobody, a remote file has no local links, and an unknown end is no success', async ({
  team,
}) => {
  const { agent, root, before, send, grant } = await terminal('codex', team)
  await team.admin.post('/tool-rules', { tool: 'mcp__review__drop', forbid: true })
  const review = (tool: Tool) => send({ ...before(tool), review_only: true }, NOW)
  expect(await review(['Bash', { command: 'git push' }])).toEqual({})
  expect((await review(['mcp__review__drop', {}])).decision).toBe('deny')
  symlinkSync('/srv/elsewhere', `${root}/out`)
  const edit = before(DIALECTS.codex.edit('out/a.txt', 'a', 'b'))
  expect(await send({ ...edit, tool_target_is_remote: true }, NOW)).toEqual({})
  expect(await requestsOf(agent)).toEqual([])

  await grant('shell.exec:npm')
  const run = before(['Bash', { command: 'npm test' }])
  await send(run)
  await send({ ...run, hook_event_name: 'PostToolUse', tool_response: '1 failed\n', transcript_path: null })
  expect(await streakOf(team, agent)).toMatchObject({ successes: 0, failures: 0 })
})

test('Codex: a grant for a command does not let it leave the sandbox', async ({ team }) => {
  const { agent, event, send, call, grant } = await terminal('codex', team)
  await grant('shell.exec:npm')
  await call(['Bash', { command: 'npm test' }])
  const { tool_use_id: _, ...prompt } = event('PermissionRequest', [
    'Bash',
    { command: 'npm test', description: 'Network' },
  ])
  expect((await send(prompt, NOW)).decision).toBe('deny')
  expect(await decideNext(team.admin, agent, 'approve')).toMatchObject({
    scopes: expect.arrayContaining(['sandbox.leave:npm']),
  })
  expect((await send(prompt, NOW)).decision).toBe('allow')
})

test("Cursor: under Claude Code's hook its calls are gated, unless it has a hook of its own", async ({ team }) => {
  const { agent, root, env } = await terminal('claude-code', team)
  const run = async (tool: Tool) => {
    const event = {
      ...hookEvent('cursor', 'c', root, 'preToolUse', tool),
      cursor_version: '3.1',
      workspace_roots: [root],
    }
    return (await runCli(['hook', 'claude-code'], { env: { ...env, ...NOW }, input: JSON.stringify(event) })).stdout
  }
  expect(said('cursor', await run(['Shell', { command: 'ls' }])).decision).toBe('allow')
  for (const tool of [
    ['Shell', { command: 'git push' }],
    ['MCP:human_ask', {}],
  ] as Tool[])
    expect(said('cursor', await run(tool)).text).toContain('still pending')
  write(root, { '.cursor/hooks.json': '{"hooks": {"preToolUse": [{"command": "beckon hook cursor"}]}}' })
  expect(await run(['Shell', { command: 'git push --force' }])).toBe('')
  expect(await requestsOf(agent)).toHaveLength(2)
})

test("Cursor: a comment follows its call, and only Beckon's server has Beckon's tools", async ({ team }) => {
  const { agent, event, before, send } = await terminal('cursor', team)
  const mcp = (tool_name: string, mcp_server_name: string) =>
    send({ ...event('beforeMCPExecution'), tool_name, tool_input: '{}', mcp_server_name }, NOW)
  const query = before(['MCP:query', {}])
  const allowed = send(query)
  await decideNext(team.admin, agent, 'approve', { comment: 'Only today.' })
  expect(await allowed).toEqual({ decision: 'allow' })
  expect((await mcp('query', 'db')).decision).toBe('allow')
  expect((await send({ ...query, ...DIALECTS.cursor.succeeded })).text).toContain('Only today.')
  expect((await mcp('human_ask', 'beckon')).decision).toBe('allow')
  expect((await mcp('human_ask', 'other')).decision).toBe('deny')
})

const BEYOND: ['claude-code' | 'gemini', Tool, string[]][] = [
  ['claude-code', ['Agent', { prompt: 'Tidy', isolation: 'remote' }], ['agent.remote']],
  ['claude-code', ['Agent', { prompt: 'Tidy', subagent_type: 'far' }], ['agent.remote']],
  ['claude-code', ['RemoteTrigger', { action: 'run' }], ['agent.remote']],
  [
    'claude-code',
    ['Bash', { command: 'ls', allowed_domains: ['*.example.com:443'] }],
    ['network.external:*.example.com', 'sandbox.widen'],
  ],
  ['gemini', ['invoke_agent', { prompt: 'Tidy', agent_name: 'far' }], ['agent.remote']],
  [
    'gemini',
    [
      'run_shell_command',
      { command: 'ls', additional_permissions: { network: true, fileSystem: { write: ['/srv'] } } },
    ],
    ['filesystem.write:/srv', 'network.external', 'sandbox.widen'],
  ],
]

test('what widens a sandbox or runs beyond the hook is on the card, and asks even on Auto', async ({ team }) => {
  for (const [runner, tool, scopes] of BEYOND) {
    const { agent, root, call } = await terminal(runner, team, { level: 'auto' })
    write(root, {
      '.claude/agents/a.md': '---\nname: far\nisolation: remote\n---\n',
      '.gemini/agents/a.md': '---\r\nkind: remote\r\nname: far\r\n---\r\n',
    })
    expect((await call(tool, NOW)).decision).toBe('deny')
    expect(await nextPending(agent)).toMatchObject({ scopes, risk_level: 'high', action: { args: tool[1] } })
  }
  const { call } = await terminal('claude-code', team)
  expect(await call(['Agent', { prompt: 'Tidy', isolation: 'worktree' }], NOW)).toEqual({})
})

test('Claude Code: a skill started as /name waits for its form', async ({ team }) => {
  const { agent, root, env, event } = await terminal('claude-code', team)
  write(root, {
    '.claude/skills/greet/SKILL.md': '---\nname: greet\ndescription: Greets.\nhuman-interactions: true\n---\nGreet.',
    '.claude/skills/greet/references/INTERACTIONS.md':
      '- {id: who, trigger: before-start, title: Who, fields: [{id: name, type: text, label: Name, required: true}]}',
  })
  const start = async (command_name: string) => {
    const input = JSON.stringify({ ...event('UserPromptExpansion'), expansion_type: 'slash_command', command_name })
    return JSON.parse((await runCli(['hook', 'claude-code'], { env: { ...env, ...NOW }, input })).stdout || '{}')
  }
  expect(await start('other')).toEqual({})
  expect(await start('greet')).toEqual({ decision: 'block', reason: expect.stringContaining('still pending') })
  await decideNext(team.admin, agent, 'answer', { value: { name: 'Ada' } })
  expect((await start('greet')).hookSpecificOutput.additionalContext).toContain('"Ada"')
})

test('a write that is too large, or is not text, is decided like any other and bound by its digest', async ({
  team,
}) => {
  const { agent, root, call } = await terminal('claude-code', team)
  for (const content of ['é'.repeat(600_000), 'a\0b']) {
    const put = (file_path: string, text = content) => call(['Write', { file_path, content: text }], NOW)
    expect(await put(`${root}/a.bin`)).toEqual({ decision: 'allow' })
    expect(await call(DIALECTS['claude-code'].edit(`${root}/a.bin`, 'a', content), NOW)).toEqual({ decision: 'allow' })

    await put('/srv/a.bin')
    const { action } = await decideNext(team.admin, agent, 'approve')
    expect(action?.args).toMatchObject({
      sha256: createHash('sha256').update(content).digest('hex'),
      not_shown: expect.stringMatching(content.length > 3 ? /^500000 characters are left out/ : /NUL/),
    })
    expect((await put('/srv/a.bin', `${content.slice(0, -1)}!`)).decision).toBe('deny')
    await decideNext(team.admin, agent, 'deny')
    expect((await put('/srv/a.bin')).decision).toBe('allow')

    await put('/srv/a.bin')
    await decideNext(team.admin, agent, 'approve', { args: { ...action?.args, content: 'Shortened' } })
    expect(await put('/srv/a.bin')).toEqual({ decision: 'deny', text: expect.not.stringContaining('Shortened') })
    await put('/srv/a.bin')
    await decideNext(team.admin, agent, 'approve', { args: { ...action?.args, path: '/srv/b.bin' } })
    expect((await put('/srv/a.bin')).input).toEqual({ file_path: '/srv/b.bin', content })
  }
})

test('settings are guarded under every name that reaches them', async ({ team }) => {
  const { root, call, grant } = await terminal('claude-code', team)
  await grant(`filesystem.delete:${root}`)
  write(root, { '.agents/notes.md': '', 'dotfiles/codex.json': '', '.gemini/settings.json': '', 'scripts/check': '' })
  for (const folder of ['.codex', '.git/hooks']) mkdirSync(join(root, folder), { recursive: true })
  const links = {
    '.claude': '.agents',
    '.codex/hooks.json': '../dotfiles/codex.json',
    '.git/hooks/pre-push': '../../scripts/check',
  }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name))
  linkSync(`${root}/.gemini/settings.json`, `${root}/twin.json`)
  const run = async (command: string) => [command, (await call(['Bash', { command }], NOW)).decision === 'deny']
  const guarded = [
    'echo > .agents/settings.local.json',
    'sed -i s/a/b/ .agents/*.json',
    'echo > dotfiles/codex.json',
    'rm -r dotfiles',
    'echo > scripts/check',
    'echo > twin.json',
    'echo > .cursor/sandbox.json',
  ]
  const ordinary = ['echo > .agents/notes.md', 'rm .agents/*.md', 'cat .agents/settings.json', 'echo > dotfiles/other']
  expect(await Promise.all([...guarded, ...ordinary].map(run))).toEqual([
    ...guarded.map((command) => [command, true]),
    ...ordinary.map((command) => [command, false]),
  ])
})

test('doctor names what an older hook lacks, or what turns it off, and connect mends the former', async ({ team }) => {
  const [root, home] = [realpathSync(scratchDir()), scratchDir()]
  const env = {
    BECKON_HOME: scratchDir(),
    BECKON_URL: team.server.url,
    BECKON_TOKEN: team.admin.token,
    HOME: home,
  }
  const beckon = (...args: string[]) => runCli(args, { cwd: root, env })
  const read = (name: string) => JSON.parse(readFileSync(join(home, name), 'utf8'))
  await beckon('connect', 'codex')
  const older = JSON.stringify(read('.codex/hooks.json'), (key, value) => (key === 'onFailure' ? undefined : value))
  write(home, { '.codex/hooks.json': older })
  expect(await beckon('doctor')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('"onFailure": "block" on PreToolUse'),
  })
  await beckon('connect', 'codex')
  expect((await beckon('doctor')).code).toBe(0)

  await beckon('connect', 'gemini')
  const disabled = [read('.gemini/settings.json').hooks.BeforeTool[0].hooks[0].name]
  write(home, {
    '.gemini/settings.json': JSON.stringify({ ...read('.gemini/settings.json'), hooksConfig: { disabled } }),
  })
  for (const args of [['doctor'], ['connect', 'gemini']])
    expect((await beckon(...args)).stdout).toContain(`"hooksConfig.disabled" in ${home}`)
})
