import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { textOf } from '../lib/server/testing/mcp.ts'
import { decideNext, nextPending } from '../lib/server/testing/pending.ts'
import { expect, runCli, scratchDir, spawnCli, test } from './fixtures/index.ts'
import { connectToCommand } from './fixtures/mcp.ts'

const FILESYSTEM = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-filesystem/dist/index.js'))

test('the official filesystem server works behind the gate, and stops when Beckon does', async ({ newTeam }) => {
  const { server, admin, addAgent } = await newTeam()
  const agent = await addAgent()
  const folder = realpathSync(scratchDir())
  const [note, draft] = [join(folder, 'note.txt'), join(folder, 'draft.txt')]
  writeFileSync(note, 'A note.')
  const args = ['proxy', '--name', 'files', '--', process.execPath, FILESYSTEM, folder]
  const client = await connectToCommand('legacy', args, server.url, agent.key)
  const use = (name: string, args: Record<string, unknown>) => client.callTool({ name, arguments: args })
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('read_text_file')

  const read = use('read_file', { path: note })
  expect(await decideNext(admin, agent, 'approve')).toMatchObject({ scopes: ['tool.call:read_file'] })
  expect(textOf(await read)).toBe('A note.')
  await admin.patch('/team', { trusted_servers: ['files'] })
  expect(textOf(await use('read_text_file', { path: note }))).toBe('A note.')

  const written = use('write_file', { path: draft, content: 'Theirs.' })
  expect(await nextPending(agent)).toMatchObject({ risk_level: 'high' })
  await server.restart()
  expect(existsSync(draft)).toBe(false)
  await decideNext(admin, agent, 'approve', { args: { path: draft, content: 'Edited.' } })
  expect((await written).isError).toBeFalsy()
  expect(readFileSync(draft, 'utf8')).toBe('Edited.')

  await server.stop()
  expect(textOf(await use('read_text_file', { path: note }))).toMatch(/has not run.*cannot be reached/)
  await server.start()
  await client.close()
  await expect.poll(async () => (await agent.get('/sessions')).body.items).toEqual([])
})

test('the server’s environment has everything but Beckon’s secrets, and its end is reported', async ({ server }) => {
  const env = { BECKON_URL: server.url, BECKON_KEY: 'secret-key', COPY: 'Bearer secret-key', THEIRS: 'kept' }
  const script = 'console.error(JSON.stringify(process.env))'
  const { code, stderr } = await spawnCli(['proxy', '--', process.execPath, '-e', script], { env }).exited
  expect(stderr).toContain('"THEIRS":"kept"')
  expect(stderr).not.toMatch(/secret-key|BECKON_/)
  expect([code, stderr]).toEqual([1, expect.stringMatching(/beckon: The MCP server .* stopped/)])
})

test('a batch is refused request by request, by the proxy and by beckon mcp', async ({ server }) => {
  const env = { BECKON_URL: server.url, BECKON_KEY: 'secret-key' }
  const batch = [1, 2].map((id) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'human_profile' } }))
  for (const args of [['mcp'], ['proxy', '--', process.execPath, '-e', 'process.stdin.pipe(process.stderr)']]) {
    const { code, stdout, stderr } = await runCli(args, { env, input: `${JSON.stringify(batch)}\n` })
    expect([code, stderr]).toEqual([0, ''])
    expect(JSON.parse(stdout)).toMatchObject([1, 2].map((id) => ({ id, error: { code: -32600 } })))
  }
})

test('a malformed message from the server is told in one sentence', async ({ server }) => {
  const env = { BECKON_URL: server.url, BECKON_KEY: 'secret-key' }
  const script = "console.log('[{}]'); process.stdin.resume()"
  const { child, output, exited } = spawnCli(['proxy', '--', process.execPath, '-e', script], { env })
  await expect.poll(() => output.stderr).toMatch(/^beckon: .{1,120} not one JSON-RPC message\.\n$/)
  child.stdin.end()
  expect((await exited).code).toBe(0)
})

test('a command line that cannot work gets one clear line', async ({ server }) => {
  const env = { BECKON_URL: server.url, BECKON_KEY: 'secret-key' }
  for (const [args, message] of [
    [[], 'Name one server'],
    [['--url', 'files'], 'http or https'],
    [['--url', server.url, '--header', 'Authorization: Bearer secret-key'], 'must not be passed'],
    [['--url', server.url, '--header', 'no colon'], '"Name: value"'],
    [['--wait', 'soon', '--', 'true'], 'number of seconds'],
    [['--', join(scratchDir(), 'missing')], 'Cannot start'],
  ] as [string[], string][]) {
    const { code, stdout, stderr } = await runCli(['proxy', ...args], { env })
    expect([code === 0, stdout, stderr.trim().split('\n')]).toEqual([false, '', [expect.stringContaining(message)]])
  }
})
