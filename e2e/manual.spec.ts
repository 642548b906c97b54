import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from '@playwright/test'

// commands.spec.ts checks the list of commands.

const ROOT = join(import.meta.dirname, '..')
/** Names in the source that look like settings and are not. */
const NOT_SETTINGS = ['BECKON_BIN', 'BECKON_DOCTOR_TEST']

const filesIn = (folder: string, ending: RegExp): string[] =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => ending.test(name))
    .map((name) => join(folder, name))
const read = (path: string): string => readFileSync(join(ROOT, path), 'utf8')
const prose = (page: string): string => read(page).replace(/^```[\s\S]*?^```/gm, '')
const matches = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, found = '']) => found)

/** As GitHub makes them. */
const anchorsOf = (page: string): string[] =>
  matches(prose(page), /^#+ (.+)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

const PAGES = ['README.md', ...filesIn('docs', /\.md$/)]

test('every link in the manual leads to a file and a heading', () => {
  const broken = PAGES.flatMap((page) =>
    matches(prose(page), /\]\((?!https?:)([^)]+)\)/g)
      .filter((link) => {
        const [path, anchor] = link.split('#')
        const target = path ? join(dirname(page), path) : page
        return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor))
      })
      .map((link) => `${page}: ${link}`),
  )
  expect(broken).toEqual([])
})

test('every source file that the manual names exists', () => {
  const named = PAGES.flatMap((page) =>
    matches(read(page), /[` ]((?:lib|components|e2e|examples|scripts|bench)\/[\w./-]*\w)/g),
  )
  expect(named.filter((path) => !existsSync(join(ROOT, path)))).toEqual([])
})

test('the README links every page, and the architecture every decision', () => {
  const linked = [
    ...matches(read('README.md'), /\]\((docs\/[\w-]+\.md)/g),
    ...matches(read('docs/architecture.md'), /\]\((decisions\/[\w-]+\.md)/g).map((page) => `docs/${page}`),
  ]
  expect(PAGES.slice(1).filter((page) => !linked.includes(page))).toEqual([])
})

test('the page of settings has every BECKON_ variable in the source, and no other', () => {
  const variablesIn = (text: string): string[] => [...new Set(matches(text, /\b(BECKON_[A-Z_]+)/g))].sort()
  const source = ['lib', 'e2e', 'scripts'].flatMap((folder) => filesIn(folder, /(?<!\.test)\.(ts|mjs)$/))
  const used = variablesIn(source.map(read).join('\n')).filter((name) => !NOT_SETTINGS.includes(name))
  expect(variablesIn(read('docs/settings.md'))).toEqual(used)
})
