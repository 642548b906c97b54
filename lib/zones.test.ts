import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'

const ROOT = join(import.meta.dirname, '..')
const REFUSED = [
  ['lib/core/shell', 'node:fs'],
  ['lib/core', 'pg'],
  ['lib/core/shell', '../../client/api.ts'],
  ['lib/contract', '../core/days.ts'],
  ['lib/client', '../server/ids.ts'],
  ['lib/runner/hooks', '../../cli/output.ts'],
  ['lib/runner/hooks', '../../server/services/agents/read.ts'],
  ['lib/runner/hooks', '../../server/context.ts'],
  ['lib/cli/commands', '../../server/db/database.ts'],
  ['lib/server/services/gate', '../../http/api.ts'],
  ['lib/server/services/gate', 'pg'],
  ['lib/server/http', '../db/database.ts'],
  ['lib/server/db', 'pg/lib/utils.js'],
  ['components/inbox', '@/lib/server/ids'],
  ['components/inbox', '../../lib/server/ids.ts'],
  ['lib/new-folder', '../contract/common.ts'],
  ['lib/server/new-folder', '../db/database.ts'],
  ['lib/runner', '../new-folder/a.ts'],
]
const ALLOWED = [
  ['lib/core/shell', '../scopes/paths.ts'],
  ['lib/runner/hooks', '../../client/api.ts'],
]

it('the linter lets each folder import only what is on its list', () => {
  const folder = mkdtempSync(join(tmpdir(), 'beckon-zones-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const { overrides } = JSON.parse(readFileSync(join(ROOT, 'biome.json'), 'utf8'))
  writeFileSync(join(folder, 'biome.json'), JSON.stringify({ overrides }))
  const cases = [...REFUSED, ...ALLOWED]
  for (const [at, [place, imported]] of cases.entries()) {
    const file = join(folder, place, `case-${at}.ts`)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, `export * from '${imported}'\n`)
  }
  const biome = [join(ROOT, 'node_modules/@biomejs/biome/bin/biome'), 'lint', '--reporter=github']
  const { stdout } = spawnSync(process.execPath, biome, { cwd: folder, encoding: 'utf8' })
  expect(cases.filter((_, at) => new RegExp(`noRestrictedImports.*case-${at}\\.ts`).test(stdout))).toEqual(REFUSED)
})
