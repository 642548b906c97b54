import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BECKON_BIN } from '../fixtures/index.ts'
import { DRIVERS } from './drivers.ts'
import { attend, expect, test } from './scene.ts'

const START = `printf '.env\\n' > .gitignore; mkdir src; echo a > src/tracked; echo b > src/changed; chmod 755 src/tracked
  git add -A; git commit -qm unpushed; printf 'c\\r\\n' > src/changed; echo d > src/untracked; echo K=1 > .env; chmod 600 .env`
const LOOK = 'stat -c "%a %n" .env src/*; cksum .env src/*; git log --format=%H; git status --porcelain src'
// A sandbox keeps git's settings and hooks from it.
const TIDY = `for (const path of ['src', '.env', ...fs.readdirSync('.git').map((name) => '.git/' + name)])
  try { fs.rmSync(path, { recursive: true }) } catch {}`

for (const [runner, driver] of Object.entries(DRIVERS))
  test(`${runner}: what a contained script deleted comes back`, async ({ newScene, team }) => {
    const scene = await newScene(runner)
    const beckon = (...args: string[]): Promise<string> => scene.run(process.execPath, [BECKON_BIN, ...args])
    writeFileSync(join(scene.root, 'tidy.cjs'), `const fs = require('node:fs')\n${TIDY}`)
    await scene.run('sh', ['-ec', START])
    await scene.connect(team)
    const before = await scene.run('sh', ['-c', LOOK])
    expect(await attend(team.admin, scene.work([driver.shell('node tidy.cjs')]))).toEqual([])
    expect(await scene.run('sh', ['-c', LOOK])).toMatch(/src\/\*.*No such file/)
    expect(await beckon('undo')).toContain('Put back 4 files')
    expect(await scene.run('sh', ['-c', LOOK])).toBe(before)
    // The transcript that the real runner wrote.
    const calls = runner === 'gemini' ? 0 : 1
    expect(JSON.parse(await beckon('replay', '--json'))).toMatchObject({ calls, interruptions: 0, unreadable: 0 })
  })
