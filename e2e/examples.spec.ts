import { execFile, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { decideNext } from '../lib/server/testing/pending.ts'
import { cleanEnv, expect, test } from './fixtures/index.ts'
import { findProgram, freePort } from './fixtures/programs.ts'

const ROOT = fileURLToPath(new URL('..', import.meta.url))
const EDIT = { args: { region: 'us', replicas: 3 } }
const PYTHON = findProgram(['python3'])
const TEMPORAL = findProgram(['temporal'])

const run = (program: string, file: string, env: NodeJS.ProcessEnv) =>
  promisify(execFile)(program, [file], {
    cwd: ROOT,
    env: cleanEnv({ HOME: process.env.HOME, ...env }),
    timeout: 110_000,
  })

for (const [file, program, asksFirst] of [
  ['client.mjs', process.execPath, true],
  ['python_agent.py', PYTHON, true],
  ['langgraph.mjs', process.execPath, false],
  ['openai-agents.mjs', process.execPath, false],
  ['ai-sdk.mjs', process.execPath, false],
] as const) {
  test(`${file} deploys what the person approved`, async ({ server, admin, addAgent }) => {
    test.skip(!program, 'python3 is not on the PATH.')
    const agent = await addAgent()
    const person = async () => {
      if (asksFirst) await decideNext(admin, agent, 'answer', { value: { region: 'eu', replicas: 2 } })
      return decideNext(admin, agent, 'approve', EDIT)
    }
    const env = { BECKON_URL: server.url, BECKON_KEY: agent.key }
    const [{ stdout }, request] = await Promise.all([run(program, `examples/${file}`, env), person()])
    expect(request).toMatchObject({ scopes: ['infra.change'], action: { args: { region: 'eu', replicas: 2 } } })
    expect(stdout).toContain(`Approve it at ${request.url}`)
    expect(stdout).toContain('Deployed 3 to us.')
  })
}

test('the Temporal workflow does other work while it waits for approval', async ({ server, admin, addAgent }) => {
  test.skip(!TEMPORAL, 'The temporal command is not on the PATH. conda-forge has it as temporalio-cli.')
  test.skip(!existsSync(`${ROOT}/examples/temporal/node_modules`), 'Run "npm install" in examples/temporal first.')
  const agent = await addAgent()
  const port = await freePort()
  const temporal = spawn(TEMPORAL, ['server', 'start-dev', '--headless', '--ip', '127.0.0.1', '--port', String(port)])
  try {
    // Its first words come once it is ready.
    await Promise.race([once(temporal.stdout, 'data'), once(temporal, 'exit')])
    temporal.stderr.resume()
    const env = { BECKON_URL: server.url, BECKON_KEY: agent.key, TEMPORAL_ADDRESS: `127.0.0.1:${port}` }
    const example = run(process.execPath, 'examples/temporal/main.js', env)
    const otherWork = new Promise((resolve) =>
      example.child.stdout.on('data', (text: string) => text.includes('release notes') && resolve(text)),
    )
    await Promise.race([otherWork, example])
    await decideNext(admin, agent, 'approve', EDIT)
    expect((await example).stdout).toContain('Deployed 3 to us.')
    expect((await agent.get('/grants')).body.items).toMatchObject([{ uses: 1 }])
  } finally {
    temporal.kill()
  }
})

test('the built client types an answer by its schema or its options', () => {
  const flags = [
    '--ignoreConfig',
    '--noEmit',
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--target',
    'es2022',
  ]
  const tsc = ['node_modules/typescript/bin/tsc', ...flags, 'e2e/fixtures/client-types.ts']
  expect(spawnSync(process.execPath, tsc, { cwd: ROOT, encoding: 'utf8' })).toMatchObject({ stdout: '', status: 0 })
})
