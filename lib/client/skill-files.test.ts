import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { lintSkill } from '../core/skills/lint.ts'
import { loadSkill, readOptionTasks } from './skill-files.ts'

const SIGNAL = '---\nname: named\nhuman-interactions: true\n---\n'
const block = (id) => `- {id: ${id}, trigger: on-demand, title: T, fields: [{id: f, type: text, label: L}]}`

function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), 'beckon-skill-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
  return folder
}

test.each([
  [{ 'skill.md': SIGNAL, 'interactions.md': block('a') }, ['a'], [], 0],
  [{ 'SKILL.md': SIGNAL, 'INTERACTIONS.md': block('a'), 'references/INTERACTIONS.md': block('b') }, ['b'], [], 1],
  [{ 'INTERACTIONS.md': block('a') }, ['a'], [], 1],
  [{ 'SKILL.md': '# Plain' }, [], [], 0],
  [{ 'README.md': '# Other' }, [], [/Name a skill's folder/], 0],
  [{ 'SKILL.md': SIGNAL }, [], [/no references/], 0],
  [{ 'SKILL.md': '# Plain', 'INTERACTIONS.md': block('a') }, ['a'], [/never loaded/], 0],
  [{ 'SKILL.md': SIGNAL, 'INTERACTIONS.md': Buffer.from(block('a'), 'utf16le') }, [], [/UTF-8/], 0],
  [{ 'SKILL.md': SIGNAL, 'INTERACTIONS.md': '#'.repeat(300_000) }, [], [/256 KiB/], 0],
])('folder %#', async (files, ids, problems, warnings) => {
  const report = lintSkill(await loadSkill(folderOf(files)))
  expect(report.interactions.map(({ id }) => id)).toEqual(ids)
  expect(report.problems.map(({ message }) => message)).toEqual(problems.map((each) => expect.stringMatching(each)))
  expect(report.warnings).toHaveLength(warnings)
})

test('an options file is read only inside the project, and only if it is small text', async () => {
  const folder = folderOf({ outside: 'no', 'app/..a': '\uFEFFyes', 'app/big': 'x'.repeat(70_000), 'app/binary': '\0' })
  symlinkSync(join(folder, 'outside'), join(folder, 'app/link'))
  const paths = ['..a', '../outside', join(folder, 'outside'), 'link', 'big', 'binary', '.', 'absent']
  const fields = paths.map((path) => ({ id: path, type: 'ranked', label: 'L', options: { source: 'file', path } }))
  const tasks = await readOptionTasks({ fields }, join(folder, 'app'))
  const refusals = [/outside/, /outside/, /outside/, /64 KiB/, /UTF-8/, /not a file/, /no such file/]
  expect(tasks.map(({ content, problem }) => content ?? problem)).toEqual([
    'yes',
    ...refusals.map((each) => expect.stringMatching(each)),
  ])
})

const shared = process.env.BECKON_SHARED_DIR
test.skipIf(!shared).each([
  ['human-interaction-demo', 4, 9, []],
  ['conductor', 6, 11, []],
  ['conductor-first-draft', 4, 9, [/confirmation_record/, /confirmation_record/]],
])('the draft’s own %s', async (name, blocks, fields, problems) => {
  const report = lintSkill(await loadSkill(join(shared, 'cases/skills', name)))
  expect(report.interactions).toHaveLength(blocks)
  expect(report.interactions.flatMap(({ schema }) => Object.keys(schema.properties))).toHaveLength(fields)
  expect(report.problems.map(({ message }) => message)).toEqual(problems.map((each) => expect.stringMatching(each)))
})
