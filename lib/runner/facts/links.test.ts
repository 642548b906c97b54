import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { followLinks, spellFromRealFolder } from './links.ts'

const top = realpathSync(mkdtempSync(join(tmpdir(), 'beckon-links-')))
const root = `${top}/repo`
for (const folder of ['repo/src/[id]', 'far/deep']) mkdirSync(join(top, folder), { recursive: true })
const LINKS = {
  'repo/out': '../far/deep',
  'repo/src/new.txt': '../out/../missing',
  'repo/src/[id]/up': '../../out',
  'repo/loop': 'loop',
  alias: 'repo',
}
for (const [path, target] of Object.entries(LINKS)) symlinkSync(target, join(top, path))
afterAll(() => rmSync(top, { recursive: true }))

test.each([
  ['echo a > src/a.txt', []],
  ['echo a > out/a.txt', ['write:far/deep/a.txt']],
  ['d=out; cd "$d" && touch a', ['write:far/deep/a']],
  ['echo a > src/new.txt', ['write:far/missing']],
  ['touch out/../a', ['write:far/a']],
  ['cd out && rm ../a', ['delete:far/a']],
  ['sed -i s/a/b/ src/*.txt', ['write:far/missing']],
  ['touch "src/[id]/up/a"', ['write:far/deep/a']],
  ['rm out', []],
  ['rm -r src/*', []],
  ['rm -r out/', ['delete:far/deep']],
  ['rm -r out/*', ['delete:far/deep']],
  ['touch loop', []],
])('%s', (command, expected) => {
  const scopes = expected.map((scope) => `filesystem.${scope.replace(':', `:${top}/`)}`)
  expect(followLinks('shell', { command }, root).scopes).toEqual(scopes)
})

test('a read adds both ends of the link, and no scope', () => {
  const paths = [`${root}/out/key`, `${top}/far/deep/key`]
  expect(followLinks('read_file', { path: 'out/key' }, root)).toEqual({ scopes: [], paths })
})

test('only the links above the working folder are spelt away', () => {
  const args = spellFromRealFolder('write_file', { path: `${top}/alias/out/a` }, `${top}/alias/src`)
  expect(args.path).toBe(`${root}/out/a`)
})
