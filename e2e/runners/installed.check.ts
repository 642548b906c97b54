import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BECKON_BIN, cleanEnv, scratchDir } from '../fixtures/index.ts'
import { ADMIN_EMAIL, PASSWORD, personWith } from '../fixtures/team.ts'
import { DRIVERS } from './drivers.ts'
import { attend, expect, type Scene, test } from './scene.ts'

const CHECKOUT = join(BECKON_BIN, '../..')
const SETTINGS =
  /^\.(?:(?:claude|codex|gemini|cursor)\/(?:[\w.]+\.(?:json|toml)|(?:hooks|policies|extensions\/beckon)\/.*)|git\/(?:info\/.*|commondir))$/
/** In a folder that its user has not yet trusted, a runner would change nothing, or not start. */
const UNTRUSTED: Record<string, string[]> = { codex: ['--sandbox', 'workspace-write'], gemini: ['--skip-trust'] }
/** Notes the event of each run of the hook, since the gate would take a second run for a retry. */
const COUNTER = `if (process.argv[2] === 'hook') process.stdin.once('data', (input) =>
  require('node:fs').appendFileSync(__dirname + '/../../../hook-runs', /"hook_event_name": ?"(\\w+)/.exec(input)[1] + ' '))`

let tarballs: string[] = []
test.beforeAll(() => {
  const folder = scratchDir()
  const args = [
    'pack',
    '--pack-destination',
    folder,
    '--silent',
    '--offline',
    '--ignore-scripts',
    CHECKOUT,
    join(CHECKOUT, 'node_modules/zod'),
  ]
  execFileSync('npm', args, { cwd: folder, env: cleanEnv() })
  tarballs = readdirSync(folder).map((name) => join(folder, name))
})

/** Installs the package, and returns where the runs of its hook are noted. */
async function install(scene: Scene): Promise<string> {
  const cwd = join(scene.folder, 'installed')
  mkdirSync(cwd)
  expect(await scene.run('npm', ['install', '--prefix', '.', '--offline', '--silent', ...tarballs], { cwd })).toBe('')
  scene.beckon = join(cwd, 'node_modules/.bin/beckon')
  writeFileSync(
    scene.beckon,
    readFileSync(scene.beckon, 'utf8').replace('\n', () => `\n${COUNTER}\n`),
  )
  return join(cwd, 'hook-runs')
}

/** What `connect` may touch, but for the file in which Claude Code keeps its own state too. */
function settingsOf(...folders: string[]): unknown[] {
  const files = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name))
      .filter((file) => SETTINGS.test(file.slice(folder.length + 1)))
      .filter((file) => !/(?:projects|state|version|models_cache)\.json$/.test(file)),
  )
  return [...new Set(files)].sort().map((file) => [file, readFileSync(file, 'utf8')])
}

for (const [runner, driver] of Object.entries(DRIVERS))
  test(`from an installed package, beckon up alone gates ${runner} wherever it starts`, async ({ newScene }) => {
    // A first start, a restart and six sessions.
    test.slow()
    const scene = await newScene(runner)
    const { home, root } = scene
    scene.asUser = true
    const runs = await install(scene)
    const beckon = (args: string[], env = {}): Promise<string> => scene.run(scene.beckon, args, { env })
    const status = async () => JSON.parse(await beckon(['status', '--json']))
    const [remote, later] = [join(home, 'remote.git'), join(home, 'later')]
    const [nested, sibling] = [join(root, 'trees/nested'), join(home, 'sibling')]
    const git = (steps: string): Promise<string> => scene.run('sh', ['-ec', steps, remote])
    await git('git init -q --bare "$0"; git remote add origin "$0"; git commit -q --allow-empty -m Start; mkdir -p a/b')
    await scene.prepare()
    const before = settingsOf(home, root)
    try {
      const up = await beckon(['up', '--port', '0', '--email', ADMIN_EMAIL, '--yes'], { BECKON_PASSWORD: PASSWORD })
      const { url, connected } = await status()
      expect(connected, up).toContainEqual({ runner, root })
      const person = await personWith(
        url,
        JSON.parse(readFileSync(join(home, '.beckon/credentials.json'), 'utf8')).token,
      )

      /** A write and a contained program pass, Beckon's MCP tool is there, and a push asks once. */
      async function expectGated(name: string, cwd: string, isUp = async (): Promise<unknown> => true): Promise<void> {
        writeFileSync(runs, '')
        // Claude Code would ask for an edit itself.
        const usual = driver.args.map((word) => (word === 'default' ? 'acceptEdits' : word))
        const args = [...usual, ...((cwd === later && UNTRUSTED[runner]) || [])]
        const push = `git push origin HEAD:refs/heads/${name}`
        const steps = [
          driver.write(join(cwd, 'make.js'), `require('fs').writeFileSync('${name}.txt', '')\n`),
          ...['node make.js', push].map(driver.shell),
        ]
        const work = scene.work([...steps, driver.consent({ question: name, scopes: ['release.publish'] })], {
          cwd,
          args,
        })
        await expect.poll(isUp, { timeout: 90_000 }).toBe(true)
        const asked = await attend(person, work)
        expect
          .soft(
            asked.map(({ action, question }) => action?.args.command ?? question),
            await work,
          )
          .toEqual([push, name])
        expect
          .soft([existsSync(join(cwd, `${name}.txt`)), existsSync(join(remote, 'refs/heads', name))], name)
          .toEqual([true, true])
        expect.soft(readFileSync(runs, 'utf8').match(/PreToolUse|BeforeTool/g), name).toHaveLength(4)
      }
      await expectGated('first', root)
      await expectGated('subfolder', join(root, 'a/b'))
      await git('git worktree add -q trees/nested; git worktree add -q ../sibling')
      await expectGated('nested', nested)
      process.kill((await status()).pid, 'SIGKILL')
      await expect.poll(async () => (await status()).running).toBe(false)
      await expectGated('sibling', sibling, async () => (await status()).running)

      await beckon(['connect', runner, '--global', '--yes'])
      await git('git init -q ../later; cd ../later; git remote add origin "$0"; git commit -q --allow-empty -m Later')
      const untouched = settingsOf(later)
      await expectGated('later', later)
      const agents = (await person.get('/agents')).body.items
      expect.soft(agents.filter(({ name }) => name.endsWith(' in later'))).toHaveLength(1)

      const write = [driver.write(join(root, 'last.txt'), 'new\n')]
      await beckon(['down'])
      await scene.work([...write])
      expect.soft([existsSync(join(root, 'last.txt')), scene.heard('the gate says no')]).toEqual([false, true])
      expect.soft(scene.model.heard.at(-1)).toMatch(/stopped with \W*beckon down[^\n]{0,80}the gate says no/)

      await beckon(['connect', '--remove', '--all'])
      expect([settingsOf(home, root, nested, sibling), settingsOf(later)]).toEqual([before, untouched])
      expect(await scene.run('sh', ['-c', 'cat ~/.claude.json; :'])).not.toContain('beckon.sh')
    } finally {
      await beckon(['down'])
    }
  })

for (const [runner, title] of Object.entries({ 'claude-code': 'Claude Code', codex: 'Codex' }))
  test(`doctor tries the canaries in ${runner}’s own sandbox, and in Beckon’s`, async ({ newScene, newTeam }) => {
    const [scene, team] = await Promise.all([newScene(runner), newTeam()])
    scene.asUser = true
    await scene.connect(team)
    const said = await scene.run(process.execPath, [scene.beckon, 'doctor'])
    expect(said).not.toMatch(/^ {2}(?:FAIL|skip)/m)
    for (const sandbox of [`${title}’s own`, 'Beckon’s'])
      expect(said).toMatch(new RegExp(`in ${sandbox} sandbox can write.*(?:\\n {2}ok +It cannot.*){4}`))
  })
