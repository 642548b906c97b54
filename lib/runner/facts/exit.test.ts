import { execSync } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { readExit } from '../../core/classify/exit.ts'
import { lookAtExit } from './exit.ts'

afterEach(() => vi.unstubAllEnvs())

function look(setUp: string, command: string) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'beckon-exit-')))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const root = join(home, 'app')
  vi.stubEnv('HOME', home)
  vi.stubEnv('PATH', `${root}/bin:/usr/bin:/bin`)
  const start = 'git init -q app && cd app && git remote add origin https://example.com/app.git'
  const program = 'program() { mkdir -p "$(dirname $1)"; echo : >$1; chmod +x $1; }'
  execSync(`${start}; ${program}; ${setUp}`, { cwd: home, stdio: 'pipe' })
  const found = lookAtExit(readExit(command), { cwd: root, gitFolder: join(root, '.git'), writable: [root] })
  return JSON.parse(JSON.stringify(found).replaceAll(`${root}/`, ''))
}

test.each([
  [':', 'git add -A && git commit -m Work && git push origin main'],
  ['program .git/hooks/pre-push', 'git fetch'],
  ['git init -q inner', 'git push'],
  ['git config credential.helper "!gh auth git-credential"', 'git push'],
  ['git remote add near ../near.git', 'git push near'],
  ['git init -q inner', 'cd inner && gh pr view 1'],
])('after "%s", nothing written inside runs with "%s"', (setUp, command) => {
  expect(look(setUp, command)).toEqual({})
})

test('the hooks that a command would run are named', () => {
  const hooks = 'program .git/hooks/pre-push; program .git/hooks/pre-commit; touch .git/hooks/commit-msg'
  expect(look(hooks, 'git commit -m A && git push').hooks).toEqual(['.git/hooks/pre-commit', '.git/hooks/pre-push'])
  const husky = 'program .husky/pre-push; git config core.hooksPath .husky'
  expect(look(husky, 'git push').hooks).toEqual(['.husky/pre-push'])
})

test.each([
  [':', 'git fetch elsewhere', 'names no remote'],
  ['git init -q inner', 'cd inner && git push', 'not in this project'],
  ['git init -q inner', 'git -C inner fetch', 'not in this project'],
  ['git init -q inner', 'git add -A && git push', 'look into inner/'],
  ['git remote add near ./near.git', 'git push near', 'hooks of the remote'],
  ['program tools/ssh; git config core.sshCommand "tools/ssh -v"', 'git fetch', 'core.sshcommand'],
  ['printf "[a]\\nb=c" >shared; git config include.path ../shared', 'git fetch', 'a.b'],
  ['git config core.hooksPath .husky', 'git switch other && git push', 'takes its hooks'],
  ['program bin/gh', 'gh pr view', 'bin/gh'],
])('after "%s", "%s" is in doubt', (setUp, command, doubt) => {
  expect(look(setUp, command).doubt).toContain(doubt)
})
