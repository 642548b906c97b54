import { execFile } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { cleanEnv, expect, scratchDir, test } from '../fixtures/index.ts'

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url))

const AGENT = `
import { Beckon } from 'beckon-inbox'
import { z } from 'zod'

const reply = await new Beckon().ask({ question: 'How many replicas?', schema: z.object({ replicas: z.int() }) })
if (reply.status === 'answered') {
  const replicas: number = reply.value.replicas
  // @ts-expect-error Were the types missing, the value would be \`any\` and this line would pass.
  reply.value.region
  console.log(replicas + 1)
}
`
const COMPILER = ['--strict', '--module', 'nodenext', '--target', 'es2022', '--types', 'node', 'agent.mts']

async function run(cwd: string, command: string, args: string[], env?: NodeJS.ProcessEnv): Promise<string> {
  // npm keeps its registry and its cache in the home. Under `npm run`, these would point an install back at the checkout.
  const own = Object.entries(cleanEnv({ HOME: homedir(), ...env })).filter(
    ([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name),
  )
  const { stdout } = await promisify(execFile)(command, args, {
    cwd,
    env: Object.fromEntries(own),
    maxBuffer: 2 ** 26,
  }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`)
  })
  return stdout
}

const GIT_URL = `git+${pathToFileURL(CHECKOUT).href}`
const QUIET = ['--no-audit', '--no-fund', '--prefer-offline']

const SOURCES = {
  'the tarball': async (): Promise<string> => {
    const folder = scratchDir()
    await run(CHECKOUT, 'npm', ['pack', '--pack-destination', folder])
    return join(folder, readdirSync(folder)[0] ?? '')
  },
  'a git URL': async (): Promise<string> => GIT_URL,
}

for (const [name, source] of Object.entries(SOURCES)) {
  test(`installed from ${name}, it serves a page and a typed round trip`, async ({ newTeam, newPage }) => {
    const project = scratchDir()
    writeFileSync(join(project, 'package.json'), '{ "private": true }')
    await run(project, 'npm', ['install', ...QUIET, await source()])
    expect(readdirSync(join(project, 'node_modules')).filter((entry) => !entry.startsWith('.'))).toEqual([
      'beckon-inbox',
      'zod',
    ])

    writeFileSync(join(project, 'agent.mts'), AGENT)
    await run(project, join(CHECKOUT, 'node_modules/.bin/tsc'), [
      ...COMPILER,
      '--typeRoots',
      join(CHECKOUT, 'node_modules/@types'),
    ])

    const bin = realpathSync(join(project, 'node_modules/.bin/beckon'))
    expect(await run(project, 'npx', ['--no', '--', 'beckon', 'hook', '--help'])).toContain('hook')
    const { server, admin, addAgent } = await newTeam({ bin, postgres: null, template: false })
    const asking = run(project, process.execPath, ['agent.mjs'], {
      BECKON_URL: server.url,
      BECKON_KEY: (await addAgent()).key,
    })

    const page = await newPage(admin, { server })
    const styles = page.waitForResponse(/\.css/)
    await page.goto('/')
    expect((await styles).headers()['content-type']).toContain('text/css')
    await expect(page.getByText('How many replicas?').first()).toBeVisible()

    const [request] = (await admin.get('/requests?status=pending')).body.items
    await admin.post(`/requests/${request.id}/answer`, { value: { replicas: 2 } })
    expect((await asking).trim()).toBe('3')
  })
}

test('"npm install -g ." in the checkout gives the command', async () => {
  const prefix = scratchDir()
  await run(CHECKOUT, 'npm', ['install', '-g', '--prefix', prefix, ...QUIET, '.'])
  expect(await run(scratchDir(), join(prefix, 'bin/beckon'), ['--help'])).toContain('connect')
})

test('installed globally from a git URL, it serves, and no link in its manual is dead', async ({ newTeam }) => {
  const prefix = scratchDir()
  await run(scratchDir(), 'npm', ['install', '-g', '--prefix', prefix, ...QUIET, GIT_URL])
  const { server } = await newTeam({ bin: realpathSync(join(prefix, 'bin/beckon')), postgres: null, template: false })
  expect((await fetch(`${server.url}/sign-in`)).status).toBe(200)

  const root = join(prefix, 'lib/node_modules/beckon-inbox')
  const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)]
  const linked = pages
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) =>
      [...readFileSync(join(root, page), 'utf8').matchAll(/\]\(([^:#)]+)[#)]/g)].map(([, path = '']) =>
        join(dirname(page), path),
      ),
    )
  expect(linked).toContain('docs/operations.md')
  expect(linked.filter((path) => !existsSync(join(root, path)))).toEqual([])
})
