import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { shellLine } from '../lib/core/shell/shell-line.ts'
import { RUNNER_NAMES, type RunnerName } from '../lib/runner/agents/names.ts'
import { BECKON_BIN, expect, expectOneLine, type Team, test } from './fixtures/index.ts'
import { HELD, Machine } from './fixtures/machine.ts'

const OTHER_HOOK = '[{"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint.sh"}]}]'
const SAVED: Record<RunnerName, Record<string, string>> = {
  'claude-code': {
    '.claude/settings.json': `\uFEFF{\r\n\t"model": "opus",\r\n\t"hooks": {"PreToolUse": ${OTHER_HOOK}}\r\n}\r\n`,
    '.claude.json': '{"mcpServers":{"docs":{"command":"docs"}}}',
  },
  codex: {
    '.codex/config.toml': '# Mine\r\nmodel = "o"\r\n\r\n[mcp_servers.docs]\r\ncommand = "docs"',
    '.codex/hooks.json': '\uFEFF{"hooks": {}}',
  },
  gemini: { '.gemini/settings.json': `{\n  /* Mine */\n  "hooks": {"BeforeTool": ${OTHER_HOOK}} // lint\n}\n` },
  cursor: {},
}

function project(team: Team, files: Record<string, string> = {}) {
  const machine = new Machine(team, files)
  const grants = async () => (await team.admin.get(`/grants?agent_id=${machine.saved()[0].agent_id}`)).body.items
  return { ...machine, home: machine.beckonHome, grants }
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
  const { root, git, beckon, grants, write } = project(team)
  write(join(root, 'build/make.sh'), '')
  git('add', 'build')
  expect((await beckon(['connect', 'cursor'])).stdout).toContain('--yes')
  expect(await grants()).toEqual([])
  await beckon(['connect', 'cursor', '--yes'])
  const [{ scopes, created_at, expires_at }] = await grants()
  expect(Date.parse(expires_at) - Date.parse(created_at)).toBe(30 * 86_400_000)
  expect(scopes).toEqual(expect.arrayContaining(['git.commit', `filesystem.delete:${root}/dist`]))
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
    ['claude-code', '.claude.json', '{\n"mcpServers": {,}}', /\.claude\.json is not valid JSON at line 2/],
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
    ['claude-code', '.claude.json', '{"mcpServers": {"beckon": {"url": "https://example.com/api/mcp"}}}'],
    ['codex', '.codex/config.toml', '[mcp_servers.beckon]\ncommand = "other"\n'],
  ]
  for (const [runner, name, text] of theirs) {
    const { beckon, read } = project(team, { [name]: text })
    const warning = expect.stringContaining(`${name} already has an MCP server called "beckon"`)
    expect((await beckon(['connect', runner, '--dry-run'])).stdout).toEqual(warning)
    expect((await beckon(['connect', runner])).stdout).toEqual(warning)
    expect(JSON.parse((await beckon(['connect', runner, '--json'])).stdout).warnings).toEqual([warning])
    expect(read(name)).toContain(text.slice(1, -2))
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
  const { root, user, beckon, read, write } = project(team)
  expectOneLine(await beckon(['doctor']), /Nothing is connected/)
  await beckon(['connect', 'claude-code'])
  const server = JSON.parse(read('.claude.json')).mcpServers.beckon
  const [client, elsewhere] = [0, 1].map(() => new Client({ name: 'runner', version: '1' }))
  await client.connect(new StdioClientTransport({ ...server, cwd: root }))
  await elsewhere.connect(new StdioClientTransport({ ...server, cwd: user }))
  const { structuredContent } = await client.callTool({ name: 'human_profile', arguments: {} })
  expect([elsewhere.getServerCapabilities()?.tools, elsewhere.getInstructions()]).toEqual([undefined, undefined])
  await Promise.all([client.close(), elsewhere.close()])
  expect(structuredContent).toMatchObject({ level: 'semi_auto' })

  const settings = read('.claude/settings.json')
  for (const [from, to, why] of [
    ['"matcher": "*"', '"matcher": "Bash"', /only some tools/],
    ['"timeout": 600', '"timeout": 60', /give up on it/],
    ['"hooks": {', '"disableAllHooks": true, "hooks": {', /turns every hook off/],
    [' || exit 2', ' > /dev/null', /let the call through/],
    ['hooks/beckon.sh', 'moved/beckon.sh', /does not run.*moved/],
  ] as const) {
    write('.claude/settings.json', settings.replace(from, to))
    expect(await beckon(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringMatching(why) })
  }
})

test('doctor fails where Codex or Gemini CLI does not trust the hook', async ({ team }) => {
  const { root, beckon, read, write } = project(team)
  for (const runner of ['codex', 'gemini']) await beckon(['connect', runner])
  write('.codex/config.toml', read('.codex/config.toml').replace('sha256:', 'sha256:0'))
  write('.gemini/trustedFolders.json', JSON.stringify({ [root]: 'DO_NOT_TRUST' }))
  const { code, stdout } = await beckon(['doctor'])
  expect([code, stdout]).toEqual([1, expect.stringMatching(/FAIL +Codex trusts it.*FAIL +Gemini CLI trusts it/s)])
  expect(JSON.parse((await beckon(['status', '--json'])).stdout).problems).toContainEqual(
    expect.stringContaining('Codex does not trust it'),
  )
})

test('--remove --all keeps what the person and the runners changed meanwhile', async ({ team }) => {
  const { beckon, read, write, saved, snapshot } = project(team, {
    ...SAVED['claude-code'],
    '.codex/config.toml': 'a = 1\n',
  })
  const change = () => {
    write('.claude/settings.json', read('.claude/settings.json').replace('opus', 'haiku'))
    write('.codex/config.toml', `${read('.codex/config.toml')}\n[notice]\nseen = true\n`)
  }
  const [claude, codex] = ['.claude/settings.json', '.codex/config.toml'].map(read)
  change()
  const expected = snapshot()
  write('.claude/settings.json', claude)
  write('.codex/config.toml', codex)
  for (const runner of RUNNER_NAMES) await beckon(['connect', runner, ...(runner === 'codex' ? ['--global'] : [])])
  change()
  await beckon(['connect', 'codex', '--wait', '900'])
  expect(await beckon(['connect', '--remove', '--all'])).toMatchObject({ code: 0, stderr: '' })
  expect([snapshot(), saved()]).toEqual([expected, []])
})

test('without its home, the hook says how to remove it, and that works', async ({ team }) => {
  const { home, beckon, call, root, user } = project(team)
  await beckon(['connect', 'claude-code'])
  rmSync(home, { recursive: true })
  expect(await call('claude-code', root)).toEqual([expect.stringContaining('--remove --all')])
  await beckon(['connect', '--remove', '--all'])
  expect(readFileSync(join(user, '.claude/settings.json'), 'utf8')).not.toContain('beckon')
})

test("version 0.1's hook works until connect replaces it, and ends its grant", async ({ team }) => {
  const { root, beckon, call, write, saved, home, addRepository } = project(team)
  const { id, key } = await team.addAgent()
  const scopes = ['shell.exec:node', 'shell.exec:python', 'git.commit']
  await team.admin.post('/grants', { agent_id: id, scopes, lasts: 'standing', ttl_seconds: 30 * 86_400 })
  const command = `${shellLine([process.execPath, BECKON_BIN, 'hook', 'codex', '--project', root, '--home', home])} || exit 2`
  const block = (line: string) => `# Added by "beckon connect codex".\n${line}\n# End of "beckon connect codex".\n`
  write(join(root, '.codex/hooks.json'), JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ command }] }] } }))
  write(join(root, '.codex/config.toml'), block('[mcp_servers.beckon]\nargs = [ "mcp", "--runner", "codex" ]'))
  write(join(root, '.git/info/exclude'), block('/.codex/hooks.json'))
  const link = { runner: 'codex', root, url: team.server.url, agent_id: id, key }
  write(
    join(home, 'projects.json'),
    JSON.stringify([{ ...link, created: ['.codex/hooks.json', '.codex/config.toml'] }]),
  )

  await beckon(['connect', 'codex'], {}, addRepository('other'))
  expect(await call('codex', root)).toEqual([HELD, null])
  expect((await beckon(['connect', 'codex', '--yes'])).stdout).toContain('old starter grant')
  expect(await call('codex', root)).toEqual([HELD])
  expect(saved()).toContainEqual(expect.objectContaining(link))
  const active = (await team.admin.get(`/grants?agent_id=${id}&status=active`)).body.items
  expect(active.flatMap((grant) => grant.scopes)).not.toContain('shell.exec:node')
  expect(active).toHaveLength(1)
  await beckon(['connect', '--remove', '--all'])
  expect([readdirSync(root), readFileSync(join(root, '.git/info/exclude'), 'utf8')]).toEqual([['.git'], ''])
})
