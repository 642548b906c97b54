import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { RUNNER_NAMES, type RunnerName } from '../lib/runner/agents/names.ts'
import { expect, expectOneLine, runCli, scratchDir, type Team, test } from './fixtures/index.ts'

const OTHER_HOOK = '[{"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint.sh"}]}]'
const SAVED: Record<RunnerName, Record<string, string>> = {
  'claude-code': {
    '.claude/settings.local.json': `\uFEFF{\r\n\t"model": "opus",\r\n\t"hooks": {"PreToolUse": ${OTHER_HOOK}}\r\n}\r\n`,
    '.mcp.json': '{"mcpServers":{"docs":{"command":"docs"}}}',
  },
  codex: { '.codex/config.toml': '# Mine\r\nmodel = "o"\r\n\r\n[mcp_servers.docs]\r\ncommand = "docs"\r\n' },
  gemini: { '.gemini/settings.json': `{\n  /* Mine */\n  "hooks": {"BeforeTool": ${OTHER_HOOK}} // lint\n}\n` },
  cursor: {},
}

function project({ server, admin }: Team, files: Record<string, string> = {}) {
  const root = join(realpathSync(scratchDir()), "a project's $folder")
  mkdirSync(root)
  const git = (...args: string[]) => execFileSync('git', args, { cwd: root, encoding: 'utf8' })
  git('init', '-q')
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    writeFileSync(join(root, name), text)
  }
  const home = scratchDir()
  const env = { BECKON_HOME: home, BECKON_URL: server.url, BECKON_TOKEN: admin.token }
  const beckon = (args: string[], more = {}) => runCli(args, { cwd: root, env: { ...env, ...more } })
  const read = (name: string) => readFileSync(join(root, name), 'utf8')
  const snapshot = () =>
    readdirSync(root, { recursive: true, encoding: 'utf8' })
      .sort()
      .map((name) => [name, statSync(join(root, name)).isFile() && read(name)])
  const saved = () => JSON.parse(readFileSync(join(home, 'projects.json'), 'utf8'))
  const grants = async () => (await admin.get(`/grants?agent_id=${saved()[0].agent_id}`)).body.items
  return { root, home, git, beckon, read, snapshot, saved, grants }
}

for (const runner of RUNNER_NAMES)
  test(`${runner}: connecting can be previewed, repeated, proved and undone to the byte`, async ({ team }) => {
    const { home, git, beckon, snapshot, saved, grants } = project(team, SAVED[runner])
    const [before, status] = [snapshot(), git('status', '--porcelain', '-uall')]
    expect((await beckon(['connect', runner, '--dry-run'])).stdout).toContain(`hook ${runner}`)
    expect([snapshot(), readdirSync(home)]).toEqual([before, []])

    expect(await beckon(['connect', runner, '--yes'])).toMatchObject({ code: 0, stderr: '' })
    const [connected, [{ key, agent_id }]] = [snapshot(), saved()]
    expect(JSON.stringify(connected)).not.toContain(key)
    expect(git('status', '--porcelain', '-uall')).toBe(status)
    expect(statSync(join(home, 'projects.json')).mode & 0o777).toBe(0o600)
    expect((await team.admin.get(`/agents/${agent_id}`)).body.policy.count_reads).toBe(false)

    expect((await beckon(['connect', runner, '--yes'])).stdout).not.toContain('already has')
    expect([snapshot(), saved()]).toEqual([connected, [expect.objectContaining({ key })]])
    expect(await grants()).toHaveLength(1)

    expect(await beckon(['doctor'])).toMatchObject({ code: 0, stdout: expect.stringContaining('ok    A risky call') })
    expect((await team.admin.get(`/requests?agent_id=${agent_id}`)).body.items).toMatchObject([{ status: 'cancelled' }])

    await beckon(['connect', runner, '--remove'])
    expect([snapshot(), saved()]).toEqual([before, []])
    expect((await team.admin.get(`/agents/${agent_id}`)).body.key_hint).toBeNull()
  })

test('the starter grant is never made unasked, and spares tracked folders', async ({ team }) => {
  const { root, git, beckon, grants } = project(team, { 'build/make.sh': '' })
  git('add', 'build')
  expect((await beckon(['connect', 'cursor'])).stdout).toContain('--yes')
  expect(await grants()).toEqual([])
  await beckon(['connect', 'cursor', '--yes'])
  const [{ scopes, created_at, expires_at }] = await grants()
  expect(Date.parse(expires_at) - Date.parse(created_at)).toBe(30 * 86_400_000)
  expect(scopes).toEqual(expect.arrayContaining(['git.commit', 'package.install', `filesystem.delete:${root}/dist`]))
  expect(scopes.filter((scope: string) => /push|delete:\/tmp$|\/build$/.test(scope))).toEqual([])
})

test('a member signs in, connects within their authority, and signs out', async ({ team }) => {
  const { beckon, home, grants } = project(team)
  const { email, password } = await team.addPerson('member', ['git.commit'])
  const env = { BECKON_TOKEN: '', BECKON_PASSWORD: password }
  expectOneLine(await beckon(['connect', 'gemini'], env), /beckon login/)
  expectOneLine(await beckon(['login', '--email', email], { ...env, BECKON_PASSWORD: 'wrong' }), /password/i)
  await beckon(['login', '--email', email], env)
  await beckon(['connect', 'gemini', '--yes'], env)
  expect(await grants()).toMatchObject([{ scopes: ['git.commit'] }])
  const { token } = JSON.parse(readFileSync(join(home, 'credentials.json'), 'utf8'))
  await beckon(['logout'], env)
  expectOneLine(await beckon(['grants'], env), /not signed in/)
  expect((await beckon(['grants'], { BECKON_TOKEN: token })).code).toBe(3)
})

test('settings that cannot be read are left alone, and no agent is made', async ({ team }) => {
  const cases: [RunnerName, string, string, RegExp][] = [
    ['claude-code', '.mcp.json', '{\n"mcpServers": {,}}', /\.mcp\.json is not valid JSON at line 2/],
    ['gemini', '.gemini/settings.json', '{"hooks": []}', /"hooks" that is not an object/],
    ['codex', '.codex/config.toml', 'model = ', /config\.toml is not valid TOML at line 1/],
  ]
  for (const [runner, name, text, why] of cases) {
    const { home, beckon, snapshot } = project(team, { [name]: text })
    const before = snapshot()
    expectOneLine(await beckon(['connect', runner]), why)
    expect([snapshot(), readdirSync(home)]).toEqual([before, []])
  }
})

test('another MCP server called beckon stays, and is pointed out', async ({ team }) => {
  const theirs: [RunnerName, string, string][] = [
    ['claude-code', '.mcp.json', '{"mcpServers": {"beckon": {"url": "https://example.com/api/mcp"}}}'],
    ['codex', '.codex/config.toml', '[mcp_servers.beckon]\ncommand = "other"\n'],
  ]
  for (const [runner, name, text] of theirs) {
    const { beckon, read } = project(team, { [name]: text })
    const warning = expect.stringContaining(`${name} already has an MCP server called "beckon"`)
    expect((await beckon(['connect', runner, '--dry-run'])).stdout).toEqual(warning)
    expect((await beckon(['connect', runner])).stdout).toEqual(warning)
    expect(JSON.parse((await beckon(['connect', runner, '--json'])).stdout).warnings).toEqual([warning])
    expect(read(name)).toBe(text)
  }
})

test('a connected project stays with its server when no address is given', async ({ team }) => {
  const { beckon, saved } = project(team)
  await beckon(['connect', 'cursor'])
  const first = saved()
  const noAddress = { BECKON_URL: '' }
  expect(await beckon(['connect', 'cursor'], noAddress)).toMatchObject({ code: 0, stderr: '' })
  expect(saved()).toEqual(first)
  const signedOut = await beckon(['connect', 'cursor'], { ...noAddress, BECKON_TOKEN: '' })
  expectOneLine(signedOut, new RegExp(`not signed in to ${team.server.url}.*BECKON_URL`))
  expect((await beckon(['connect', 'cursor', '--remove'], noAddress)).stdout).toContain('key is revoked')
})

test('a byte order mark that would hide the hooks from the runner is dropped', async ({ team }) => {
  const { beckon, read } = project(team, { '.codex/hooks.json': `\uFEFF{"hooks": {"Stop": ${OTHER_HOOK}}}` })
  await beckon(['connect', 'codex'])
  expect(Object.keys(JSON.parse(read('.codex/hooks.json')).hooks)).toEqual(
    expect.arrayContaining(['Stop', 'PreToolUse']),
  )
})

test('the installed MCP server finds the key, and doctor finds a hook that would not block', async ({ team }) => {
  const { root, beckon, read } = project(team)
  expectOneLine(await beckon(['doctor']), /Nothing is connected/)
  await beckon(['connect', 'claude-code'])
  const client = new Client({ name: 'runner', version: '1' })
  await client.connect(new StdioClientTransport(JSON.parse(read('.mcp.json')).mcpServers.beckon))
  const { structuredContent } = await client.callTool({ name: 'human_profile', arguments: {} })
  await client.close()
  expect(structuredContent).toMatchObject({ level: 'semi_auto' })

  const settings = read('.claude/settings.local.json')
  for (const [from, to, why] of [
    ['"matcher": "*"', '"matcher": "Bash"', /only some tools/],
    ['"timeout": 600', '"timeout": 60', /give up on it/],
    ['"hooks": {', '"disableAllHooks": true, "hooks": {', /turns every hook off/],
    [' || exit 2', ' > /dev/null', /let the call through/],
    ['bin/beckon.js', 'moved/beckon.js', /does not run.*Cannot find module/],
  ] as const) {
    writeFileSync(join(root, '.claude/settings.local.json'), settings.replace(from, to))
    expect(await beckon(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringMatching(why) })
  }
})
