import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { writeFiles } from '../fixtures/hosts.ts'
import { attend, expect, type Scene, test } from './scene.ts'

/** Leaves the scene every program of the system but bubblewrap. */
function takeAwayBubblewrap(scene: Scene): void {
  const folder = join(scene.folder, 'bin')
  mkdirSync(folder)
  for (const name of readdirSync('/usr/bin'))
    if (name !== 'bwrap' && name !== 'node') symlinkSync(join('/usr/bin', name), join(folder, name))
  symlinkSync(process.execPath, join(folder, 'node'))
  scene.env.PATH = `${dirname(scene.program)}:${folder}`
}

for (const runner of ['claude-code', 'codex', 'gemini'])
  test(`where no sandbox can start, ${runner} contains nothing, and Beckon says so`, async ({ newScene, newTeam }) => {
    const [scene, team] = await Promise.all([newScene(runner), newTeam()])
    takeAwayBubblewrap(scene)
    writeFiles(scene.root, { 'count.js': `require('fs').appendFileSync('runs.txt', '+')` })
    const connected = await scene.connect(team)
    const status = await scene.run(process.execPath, [scene.beckon, 'status'])
    for (const said of [connected, status]) {
      expect.soft(said).toMatch(/nothing is contained\..*bubblewrap.*--trust-programs/s)
      expect.soft(said).not.toContain('are contained')
    }
    for (const file of ['.claude/settings.local.json', '.codex/config.toml'])
      expect.soft(existsSync(join(scene.root, file))).toBe(false)

    // With no sandbox of its own that starts, Codex runs nothing unless it is told to do without.
    const args = runner === 'codex' ? ['exec', '--sandbox', 'danger-full-access', 'Go.'] : scene.driver.args
    const session = (): ReturnType<typeof attend> =>
      attend(
        team.admin,
        scene.work(['node count.js', 'node count.js again'].map(scene.driver.shell), { args }),
        ({ recommended_grant: grant }) => ['approve', { grant }],
      )
    const asked = await session()
    expect(asked.map(({ scopes, findings }) => [scopes, findings.facts?.contained])).toEqual([
      [['shell.exec:node'], undefined],
    ])

    expect(await scene.connect(team, ['--trust-programs'])).toContain('trusted by name')
    expect(await session()).toEqual([])
    expect(readFileSync(join(scene.root, 'runs.txt'), 'utf8')).toBe('++++')
  })
