import { execFileSync } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { pushIdentity } from '../../core/scopes/pushes.ts'
import { analyzeCommand } from '../../core/shell/analyze.ts'
import { findPushed, findPushes, pushesHaveChanged, withPushes } from './push.ts'

let home: string
let repo: string
const sh = (script) => execFileSync('sh', ['-ec', script], { cwd: repo, encoding: 'utf8', stdio: 'pipe' }).trim()
const scopesOf = (command, cwd = repo) =>
  analyzeCommand(command, cwd, { pushes: findPushes(command, cwd) })
    .scopes.filter((scope) => /^git\.(push|destructive)/.test(scope))
    .join(' ')

beforeEach(() => {
  home = realpathSync(mkdtempSync(join(tmpdir(), 'beckon-push-')))
  vi.stubEnv('HOME', home)
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = A\nemail = a@example.com\n')
  repo = home
  sh(`git init -q --bare remote.git; git init -q -b stable repo; cd repo; git commit -q --allow-empty -m start
    git remote add origin ../remote.git; git push -qu origin stable; git remote set-head origin stable
    git switch -qc topic; git push -qu origin topic; printf 'a\nb\n' > a; git add a; git commit -qm 'Add a'; git tag one`)
  repo = join(home, 'repo')
})
afterEach(() => {
  vi.unstubAllEnvs()
  rmSync(home, { recursive: true })
})

test('a push has its remote, address, branch, commits and size', () => {
  const tip = sh('git rev-parse HEAD')
  expect(findPushes('git push', repo)).toMatchObject([
    {
      ...{ remote: 'origin', address: join(home, 'remote.git'), ref: 'topic', default_branch: 'stable', forced: false },
      ...{ tip, commit_count: 1, commits: [{ id: tip, subject: 'Add a' }], size: { files: 1, added: 2, removed: 0 } },
    },
  ])
  sh('git push -q; git remote set-url --push origin https://me:hunter2@example.com/a/b.git')
  expect(findPushes('git push origin HEAD:stable', repo)).toMatchObject([
    { address: 'https://example.com/a/b.git', commit_count: 1 },
  ])
})

test.each([
  ['true', ['', 'origin HEAD', 'origin @:stable', 'origin one', 'origin tag one', 'origin one:two', 'origin :topic']],
  ['git config push.default upstream; git branch -qu origin/stable', ['', 'origin topic', 'origin HEAD']],
  ['git remote add fork ../remote.git; git config remote.pushDefault fork; git config push.default current', ['']],
  ['git config remote.origin.push HEAD:refs/heads/stable', ['']],
])('after `%s` it names the ref that git itself would change', (setUp, pushes) => {
  sh(setUp)
  for (const args of pushes) {
    const [, ref] = /\t\S*:(\S+)\t/.exec(sh(`git push --dry-run --porcelain ${args}`))
    expect([args, findPushes(`git push ${args}`, repo).map((push) => push.ref)]).toEqual([
      args,
      [ref.replace('refs/heads/', '')],
    ])
  }
})

test('it follows the steps before a push, and names no place that it cannot be sure of', () => {
  const expected = {
    'git add -A && git commit -m "a; b" && git push 2>&1 | tail -5': 'git.push:origin/topic',
    'git checkout -b next && git commit -m x && git push -u origin HEAD': 'git.push:origin/next',
    'git switch stable && git merge topic && git push': 'git.push:origin/stable',
    'git switch stable; git push': 'git.push',
    'true || git switch -c next && git push origin HEAD': 'git.push',
    'gh pr checkout 5 && git push': 'git.push',
    'git tag two && git push origin two': 'git.push:origin/refs/tags/two',
    'git push --follow-tags': 'git.push:origin/refs/tags/* git.push:origin/topic',
    'git push --all': 'git.push:origin/*',
    'git push --force-with-lease': 'git.destructive git.push:origin/topic',
    'git push origin "$BRANCH"': 'git.push',
    'git push --dry-run': '',
  }
  expect(Object.fromEntries(Object.keys(expected).map((command) => [command, scopesOf(command)]))).toEqual(expected)
  for (const command of ['cd repo && git push', 'git -C repo push'])
    expect(scopesOf(command, home)).toBe('git.push:origin/topic')
  for (const before of [
    'git remote set-url origin ../other && git',
    'git -c remote.origin.url=../other',
    'GIT_DIR=../x git',
  ])
    expect(findPushes(`${before} push origin topic`, repo)).toMatchObject([{ ref: 'topic', address: null }])
  sh('git config remote.origin.push +refs/heads/topic:refs/heads/topic')
  expect(scopesOf('git push')).toBe('git.destructive git.push:origin/topic')
})

test.each(['true', 'git switch -qc next'])(
  'after `%s`, a commit and its push, it names the commit that went',
  (first) => {
    const command = `${first} && git commit -q --allow-empty -m Later && git push -q origin HEAD`
    expect(findPushed({ tool: 'shell', args: { command }, cwd: repo })).toBeUndefined()
    sh(command)
    expect(
      findPushed({ tool: 'shell', args: { command }, cwd: repo })[0].commits.map(({ subject }) => subject),
    ).toEqual(['Later', 'Add a'])
  },
)

test('other commits, or other changes to commit, make it another push', () => {
  const command = 'git add a new && git commit -m x && git push'
  sh('echo c >> a; echo d > new')
  const first = findPushes(command, repo)
  expect(first).toMatchObject([{ commits_first: true, uncommitted: { files: 2, added: 1 } }])
  sh('echo e > unrelated')
  expect(pushIdentity(findPushes(command, repo))).toBe(pushIdentity(first))
  sh('echo f >> a')
  expect(pushIdentity(findPushes(command, repo))).not.toBe(pushIdentity(first))

  const call = withPushes({ tool: 'shell', args: { command: 'git push' }, cwd: repo })
  expect(pushesHaveChanged(call)).toBe(false)
  sh('git commit -qam more')
  expect(pushesHaveChanged(call)).toBe(true)
})
