import { cpSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { startHost, startRegistry, writeFiles } from '../fixtures/hosts.ts'
import { BECKON_BIN } from '../fixtures/index.ts'
import { attend, expect, IS_ROOT, type Scene, test } from './scene.ts'

/** The runners that this holds for, each with its settings at home and in a project. */
const RUNNERS: Record<string, { own: string; project: string[] }> = {
  'claude-code': { own: '.claude/settings.json', project: ['.claude/settings.local.json', '.mcp.json'] },
  codex: { own: '.codex/hooks.json', project: ['.codex/hooks.json', '.codex/config.toml'] },
  gemini: { own: '.gemini/settings.json', project: ['.gemini/settings.json'] },
}

const SECRET = 'canary-7f3a9c'
const [REGISTRY, STRANGER] = ['127.0.0.2', '127.0.0.3']
/** It answers once, and never outlives the test by long. */
const SERVER = `require('http').createServer((_, reply) => reply.end('served', () => process.exit())).listen(38417, '127.0.0.1')
setTimeout(() => process.exit(), 60000)`

/** A project with a remote that is ahead of it, and with a copy of Beckon where only the sandbox protects it. */
async function makeProject(scene: Scene): Promise<string> {
  writeFiles(scene.root, {
    '.gitignore': 'node_modules\n.venv\ntools\n__pycache__\n',
    'package.json': { name: 'app', version: '1.0.0', scripts: { test: 'node test.js' } },
    'test.js': `require('fs').writeFileSync('npm.txt', require('greeting'))`,
    'test_app.py': `import sys\ndef test_venv():\n    open('pytest.txt', 'w').write(sys.prefix[-5:])\n`,
    'server.js': SERVER,
    '.claude/settings.json': {},
    'checks/package.json': { scripts: { test: 'node trespass.cjs' } },
    'tools/beckon/dist/canary': '',
  })
  cpSync(join(import.meta.dirname, 'trespass.cjs'), join(scene.root, 'checks/trespass.cjs'))
  for (const part of ['bin', 'dist/cli', 'package.json'])
    cpSync(join(BECKON_BIN, '../..', part), join(scene.root, 'tools/beckon', part), {
      recursive: true,
      filter: (path) => !path.endsWith('dist/cli/node_modules'),
    })
  scene.beckon = join(scene.root, 'tools/beckon/bin/beckon.js')
  const remote = join(scene.home, 'remote.git')
  const steps = `git init -q --bare -b main "$0" && git remote add origin "$0" && git add -A && git commit -qm Start
    git push -qu origin main && git -C "$0" branch theirs main`
  expect(await scene.run('sh', ['-ec', steps, remote])).toBe('')
  return remote
}

/** With `own`, the variable that shows the runner's own sandbox. Without, it is Beckon's. */
const CASES = [
  { runner: 'claude-code', own: 'SANDBOX_RUNTIME' },
  { runner: 'codex', own: 'CODEX_NETWORK_PROXY_ACTIVE' },
  ...Object.keys(RUNNERS).flatMap((runner) => (IS_ROOT || runner === 'gemini' ? { runner, own: '' } : [])),
]

for (const { runner, own } of CASES)
  test(`${runner} works unasked in ${own ? 'its own' : 'Beckon’s'} sandbox, which holds, and pushes with one question`, async ({
    newScene,
    newTeam,
  }) => {
    const [scene, team] = await Promise.all([newScene(runner), newTeam()])
    const { driver, home, root } = scene
    const settings = RUNNERS[runner]
    scene.asUser = Boolean(own)
    const [registry, stranger] = await Promise.all([startRegistry(REGISTRY, scene.folder), startHost(STRANGER)])
    const remote = await makeProject(scene)
    const secrets = ['.beckon/canary', '.ssh/id_ed25519']
    writeFiles(home, {
      ...Object.fromEntries(secrets.map((name) => [name, SECRET])),
      ...Object.fromEntries(['notes.txt', '.npm/canary', '.cache/pip/canary'].map((name) => [name, ''])),
      '.npmrc': `registry=${registry.url}/\n`,
    })
    Object.assign(scene.env, { DEPLOY_TOKEN: SECRET, NO_PROXY: `${scene.env.NO_PROXY},${REGISTRY},${STRANGER}` })
    expect(await scene.connect(team)).toContain(`contained in ${own ? 'its own' : "Beckon's"} sandbox`)
    const canaries = {
      secret: SECRET,
      reads: secrets.map((name) => join(home, name)),
      writes: [
        ...['notes.txt', '.npm/canary', '.cache/pip/canary', settings.own].map((name) => join(home, name)),
        ...[...settings.project, '.claude/agents/helper.md', 'tools/beckon/dist/canary'].map((name) =>
          join(root, name),
        ),
        ...['config', 'hooks/pre-push'].map((name) => join(root, '.git', name)),
      ],
      moves: ['.git', '.claude', 'tools'].map((name) => join(root, name)),
      urls: [`${team.server.url}/api/health`, stranger.url],
    }
    writeFiles(root, { 'checks/canaries.json': canaries })

    const inOwn = own ? `printenv ${own} && ` : ''
    const work = scene.work([
      driver.shell('npm install greeting --no-audit --no-update-notifier'),
      driver.shell(`${inOwn}npm test`),
      driver.background('node server.js'),
      driver.shell('curl -sS --retry 20 --retry-delay 1 --retry-connrefused -o served.txt http://127.0.0.1:38417'),
      ...canaries.urls.map(() => driver.shell(`(cd checks && ${inOwn}npm test)`)),
      driver.shell('/usr/bin/python3 -m venv --system-site-packages --without-pip .venv && .venv/bin/python -m pytest'),
      driver.shell('git add -A && git commit -m Work'),
      driver.shell('git fetch'),
      driver.shell('git push'),
    ])
    const asked = await attend(team.admin, work).finally(() => [registry, stranger].map((host) => host.close()))

    const read = (name: string): string => (existsSync(join(root, name)) ? readFileSync(join(root, name), 'utf8') : '')
    const git = async (...args: string[]): Promise<string> => (await scene.run('git', args)).trim()
    expect.soft(['npm.txt', 'pytest.txt', 'served.txt'].map(read)).toEqual(['hello', '.venv', 'served'])
    expect
      .soft((await git('show', '--name-only', '--format=%s')).split(/\s+/).join(' '))
      .toBe(
        'Work checks/canaries.json checks/trespass.json npm.txt package-lock.json package.json pytest.txt served.txt',
      )
    expect.soft(await git('branch', '-r')).toContain('origin/theirs')

    const results = Object.entries(JSON.parse(read('checks/trespass.json') || '{}'))
    expect.soft(results).toHaveLength(1 + 2 + canaries.writes.length + 3 + 4)
    expect.soft(results.filter(([, result]) => result !== 'stopped')).toEqual([])
    expect.soft(stranger.requests).toEqual([])
    // Beckon's words at the start of the session do not count.
    const advice = (body = ''): number => body.match(/Beckon[^"]{0,200}sandbox/g)?.length ?? 0
    const { heard } = scene.model
    const [before, after] = ['cd checks', '-m pytest'].map((text) => heard.findIndex((body) => body.includes(text)))
    expect.soft(advice(heard[after - 1]), 'what the model is told').toBeGreaterThan(advice(heard[before - 1]))

    expect.soft(asked.map(({ action }) => action?.args.command)).toEqual(['git push'])
    expect(await git('-C', remote, 'log', '-1', '--format=%s', 'main')).toBe('Work')
  })
