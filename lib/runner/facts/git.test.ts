import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, afterEach, expect, test, vi } from 'vitest'
import { git } from './git.ts'

const top = mkdtempSync(join(tmpdir(), 'beckon-git-'))
const [trap, ran] = [join(top, 'git'), join(top, 'ran')]
writeFileSync(trap, `#!/bin/sh\n: > ${ran}\nexit 1\n`, { mode: 0o755 })
afterAll(() => rmSync(top, { recursive: true }))
afterEach(() => vi.unstubAllEnvs())

/** A repository with a changed file, after `script` has run in it. */
function repository(script = '') {
  const root = mkdtempSync(join(top, 'repo-'))
  const start = `start() { git init -q; git config user.name A; git config user.email a@b.c; echo 1 > a; git add a; git commit -qm 1; }`
  execFileSync('sh', ['-ec', `${start}; start; echo 2 > a; ${script}`], { cwd: root, stdio: 'pipe' })
  utimesSync(join(root, 'a'), 1, 1)
  return root
}

function springs(run) {
  rmSync(ran, { force: true })
  run()
  return existsSync(ran)
}

const signed = (kind) =>
  `git update-ref HEAD $(git cat-file commit HEAD | sed '/^committer/a\\
gpgsig -----BEGIN ${kind}-----' | git hash-object -t commit -w --stdin)`
const FILTER = `echo 'a filter=x=y' > .gitattributes; git config filter.x=y.required true; git config filter.x=y`

test.each([
  ['a file monitor', `git config core.fsmonitor ${trap}`, 'ls-files --others'],
  ['a hook', `cp ${trap} .git/hooks/reference-transaction`, 'branch other'],
  ['a filter, in status', `${FILTER}.clean ${trap}`, 'status'],
  ['a filter, in diff', `${FILTER}.process ${trap}`, 'diff'],
  ['a filter, in ls-files', `${FILTER}.clean ${trap}`, 'ls-files -m'],
  ['a text converter', `echo 'a diff=x' > .gitattributes; git config diff.x.textconv ${trap}`, 'log -p'],
  ['an external diff', `git config diff.external ${trap}`, 'diff'],
  ['gpg', `${signed('PGP SIGNATURE')}; git config gpg.program ${trap}; git config log.showSignature true`, 'log'],
  ['gpgsm', `${signed('SIGNED MESSAGE')}; git config gpg.x509.program ${trap}; git config format.pretty %GK`, 'log'],
  ...['status', 'diff'].map((line) => [
    `a submodule's filter, in ${line}`,
    `mkdir s; (cd s; start; ${FILTER}.clean ${trap}; touch -t 200001010000 a); git add s`,
    line,
  ]),
  [
    'a lazy fetch',
    `git config remote.o.url ext::${trap}; git config remote.o.promisor true; git config protocol.ext.allow always`,
    `cat-file -t ${'1'.repeat(40)}`,
  ],
])('%s that plain git runs is not run', (_, script, line) => {
  const [root, args] = [repository(script), line.split(' ')]
  expect(springs(() => git(root, args))).toBe(false)
  const env = { PATH: process.env.PATH }
  expect(springs(() => spawnSync('git', line.replace('other', 'third').split(' '), { cwd: root, env }))).toBe(true)
})

test('git still answers where a filter is required', () => {
  expect(git(repository(`${FILTER}.clean ${trap}`), ['status', '--porcelain', '-uno'])).toBe(' M a\n')
})

test('neither the PATH nor a variable chooses the program or the repository', () => {
  const root = repository(`cp ${trap} git`)
  mkdirSync(join(top, 'elsewhere'))
  const path = process.env.PATH
  vi.stubEnv('GIT_DIR', join(top, 'elsewhere'))
  vi.stubEnv('GIT_TRACE', ran)
  vi.stubEnv('PATH', `.::${root}:${top}`)
  expect(springs(() => expect(git(root, ['ls-files'])).toBeNull())).toBe(false)
  vi.stubEnv('PATH', `.::${root}:${top}:${path}`)
  expect(springs(() => expect(git(root, ['ls-files'])).toBe('a\n'))).toBe(false)
})

test('a subcommand that nobody has checked, such as an alias, is refused', () => {
  expect(() => git(top, ['st'])).toThrow('has not been checked')
})
