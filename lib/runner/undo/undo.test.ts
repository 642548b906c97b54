import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { classify } from '../../core/classify/classify.ts'
import { describeStakes } from '../../core/wording/card-words.ts'
import { readState } from './capture.ts'
import { planRestore } from './changes.ts'
import { protect, worktreeFor } from './protect.ts'
import { prune } from './prune.ts'
import { restore } from './restore.ts'
import { blobPath, hashOf, LIMITS, placeFolder } from './store.ts'
import { snapshotsAround, undo } from './undo.ts'

const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'beckon-undo-')))
const limits = structuredClone(LIMITS)
const env = { PATH: process.env.PATH, HOME: top, GIT_AUTHOR_NAME: 'A', GIT_COMMITTER_NAME: 'A', EMAIL: 'a@b.c' }
let [root, calls] = ['', 0]
const sh = (script, cwd = root) => execFileSync('sh', ['-ec', script], { cwd, env, stdio: 'pipe', encoding: 'utf8' })

function start() {
  root = join(fs.mkdtempSync(join(top, 'case-')), 'shop')
  fs.mkdirSync(root)
  sh(`git init -qb main; mkdir -p src server dist node_modules/a data empty build
    printf '.env\\n*.db\\ndist\\nnode_modules\\ndata\\n*.pyc\\n*.bin\\n' > .gitignore
    printf '* text=auto\\n*.id ident\\n' > .gitattributes
    echo a > src/a.js; echo b > src/b.js; echo make > build/make.sh; chmod 755 build/make.sh; ln -s src/a.js link
    git add -A; git commit -qm one; echo stashed > src/a.js; git stash -q
    echo staged > src/b.js; git add src/b.js; printf 'changed\\r\\n' > src/b.js; printf '$Id: x $\\r\\n\\0' > 'new é.id'
    echo KEY=1 > server/.env; chmod 600 server/.env; echo s > server/s.js; echo rows > local.db; chmod 640 local.db
    echo built > dist/a.js; echo m > node_modules/a/i.js; echo d > data/d.csv; echo c > src/a.pyc; chmod 750 empty`)
}

beforeEach(() => void vi.stubEnv('BECKON_HOME', fs.mkdtempSync(join(top, 'home-'))))
afterEach(() => {
  vi.unstubAllEnvs()
  vi.useRealTimers()
  Object.assign(LIMITS, structuredClone(limits))
})
afterAll(() => {
  sh('chmod -R u+rwx .', top)
  fs.rmSync(top, { recursive: true })
})

/** Every path with its mode and bytes. */
function look(folder = root, skipped = /^(?:\.git|dist|node_modules)(?:\/|$)/) {
  const paths = sh('find . -mindepth 1 -print0', folder)
    .split('\0')
    .slice(0, -1)
    .map((path) => path.slice(2))
  const read = (path, stats) =>
    stats.isFile() ? fs.readFileSync(path, 'latin1') : stats.isSymbolicLink() && fs.readlinkSync(path)
  return Object.fromEntries(
    paths
      .filter((path) => !skipped.test(path))
      .map((path) => {
        const stats = fs.lstatSync(join(folder, path))
        return [path, [stats.mode, read(join(folder, path), stats)]]
      }),
  )
}

async function gated(command = 'sh tidy.sh', cwd = root, worktree = worktreeFor(cwd)) {
  const { call, keep } = await protect({ tool: 'shell', args: { command }, cwd, facts: { contained: true } }, worktree)
  const id = `call-${++calls}`
  await keep({ call_id: id, args: call.args })
  const { risk, needs } = classify(call, { root: cwd, rules: [], protectedPaths: [] })
  return {
    id,
    risk,
    stakes: describeStakes(
      needs.map(({ scope }) => scope),
      risk,
      call.facts.undo,
    ),
  }
}

/** Files then count as settled, and are known by their stamps alone. */
const later = (ms = 5000) => vi.setSystemTime(Date.now() + ms)

describe('undo', () => {
  beforeEach(start)

  test('brings back bytes and modes, leaves the repository alone, and can itself be undone', async () => {
    const [files, history] = [look(), look(join(root, '.git'), /^$/)]
    await gated()
    expect(look(join(root, '.git'), /^$/)).toEqual(history)
    sh(`rm -r src server local.db new* link empty data dist; chmod 600 build/make.sh; echo x > .gitignore`)
    const harmed = look()
    await gated('npm test')
    await undo(root, undefined, true)
    expect(look()).toEqual(harmed)
    await undo(join(root, 'build'), undefined)
    expect(look()).toEqual(files)
    expect(fs.existsSync(join(root, 'dist'))).toBe(false)
    expect(look(join(root, '.git'), /^$/)).toEqual(history)
    await undo(root, undefined)
    expect(look()).toEqual(harmed)
  })

  test.each([
    'rm -rf .git',
    'rm -rf .git; git init -qb main; git commit -q --allow-empty -m other',
    'rm -rf "$PWD"',
    'rm -rf .git/objects/??',
  ])('survives %s, with unpushed commits, the index and the stash', async (harm) => {
    sh(
      'head -c 5000000 /dev/urandom > big; git add big; git commit -qm big big; git gc -q; git commit -q --allow-empty -m loose; git pack-refs --all',
    )
    const ask = () => sh('git log --format=%H; git stash list; git status --porcelain; git fsck --no-dangling')
    const [told, { id }] = [ask(), await gated()]
    sh(harm)
    await undo(top, id)
    expect(ask()).toBe(told)
  })

  test('keeps later commits and newer files, and takes a rename back', async () => {
    const { id } = await gated('mv src lib')
    sh('mv src lib; echo new > lib/c.js; git add -A; git commit -qm two; git gc -q')
    const [{ newer }] = await undo(root, id)
    expect([sh('git log -1 --format=%s'), sh('ls lib'), sh('cat src/a.js')]).toEqual(['two\n', 'c.js\n', 'a\n'])
    expect(newer).toEqual([join(root, 'lib/c.js')])
  })

  test('holds submodules, nested repositories and read-only folders', async () => {
    sh(`git init -q ../lib; (cd ../lib; echo l > l; git add l; git commit -qm l); git -c protocol.file.allow=always submodule -q add ../lib sub
      echo edit > sub/l; git clone -q ../lib nested; git -C nested commit -q --allow-empty -m unpushed; chmod 555 server`)
    const files = look()
    await gated()
    sh('chmod 755 server; rm -rf sub nested server .git')
    await undo(root, undefined)
    expect(look()).toEqual(files)
    expect(sh('git -C nested log -1 --format=%s; git -C sub status -s')).toBe('unpushed\n M l\n')
  })

  test('keeps worktrees apart, and saves another one that a call names', async () => {
    sh('git worktree add -q .trees/x; echo mine > .trees/x/note')
    const inner = join(root, '.trees/x')
    const { id, risk } = await gated('rm .trees/x/note')
    expect([risk, (await gated('rm -r .trees')).risk]).toEqual(['low', 'high'])
    const plain = await gated()
    sh('rm .trees/x/note local.db')
    await undo(root, plain.id)
    expect(fs.existsSync(join(inner, 'note'))).toBe(false)
    await undo(root, id)
    await gated('sh tidy.sh', inner)
    expect(sh('cat note; rm -rf ../../.git', inner)).toBe('mine\n')
    await undo(inner, undefined)
    expect(sh('git branch --show-current', inner)).toBe('x\n')
  })

  test('works in a connected folder that is no repository, and in no other', async () => {
    sh('rm -rf .git')
    expect((await gated('rm -r src')).risk).toBe('high')
    const files = look()
    expect((await gated('rm -r src', root, worktreeFor(root, { root }))).risk).toBe('low')
    sh('rm -r src')
    await undo(root, undefined)
    expect(look()).toEqual(files)
  })

  test('writes through no link, and over nothing that it could not save', async () => {
    LIMITS.file = 1000
    await gated()
    sh('rm -r src server; mkdir ../canary; ln -s ../canary src; head -c 2000 /dev/zero > server')
    const [{ failures }] = await undo(root, undefined)
    expect([sh('ls ../canary'), sh('cat src/a.js'), fs.statSync(join(root, 'server')).size]).toEqual(['', 'a\n', 2000])
    expect(failures[0]).toEqual({ path: join(root, 'server'), why: expect.stringContaining('could not be saved') })
  })

  test('names a damaged copy, and restores the rest', async () => {
    await gated()
    fs.writeFileSync(blobPath(hashOf('rows\n')), 'ruin\n')
    sh('rm local.db src/a.js')
    const [{ failures }] = await undo(root, undefined)
    expect([failures.map(({ path }) => path), sh('cat src/a.js')]).toEqual([[join(root, 'local.db')], 'a\n'])
  })

  test('sees every kind of change among many files, also with five sessions at once', async () => {
    for (let at = 0; at < 400; at++) fs.writeFileSync(join(root, `src/${at}.txt`), at % 2 ? `${at}` : '')
    later()
    await gated()
    expect(readState(placeFolder(root)).index).toBeDefined()
    // Git counts whole seconds.
    await new Promise((done) => setTimeout(done, 1050))
    for (const change of [
      'chmod 600 src/1.txt',
      'cp -p src/3.txt ../t; printf x > src/3.txt; touch -r ../t src/3.txt',
      'rm src/5.txt; mkdir -p src/5.txt/a; echo > src/5.txt/a/b',
      'echo 1 > src/2.txt',
      'echo 2 > src/2.txt',
      'echo > .gitignore; echo k > dist/k',
    ]) {
      sh(change)
      const files = look(root, /^(?:\.git|node_modules)(?:\/|$)/)
      const taken = await Promise.all([1, 2, 3, 4, 5].map(() => gated()))
      const { listing } = snapshotsAround(root).find(({ call }) => call === taken[4].id)
      const copy = fs.mkdtempSync(join(top, 'copy-'))
      restore(planRestore({ root: copy, listing }, {}).changes.filter(({ path }) => !/\/\d\d+\.txt$/.test(path)))
      const few = Object.entries(files).filter(
        ([path]) => !/\/\d\d+\.txt$/.test(path) && (!path.startsWith('dist') || change.includes('dist')),
      )
      expect(look(copy, /^$/), change).toEqual(Object.fromEntries(few))
    }
  })

  test('drops snapshots by age, count and size, with their copies', async () => {
    for (const text of ['first', 'second', 'third']) {
      sh(`echo ${text} > note`)
      later()
      await gated()
    }
    const left = (now) => {
      prune(now)
      return [snapshotsAround(root).length, fs.existsSync(blobPath(hashOf('first\n')))]
    }
    const soon = Date.now() + 600_000
    expect(left(soon)).toEqual([3, true])
    LIMITS.store.snapshotsOfFolder = 2
    expect(left(soon)).toEqual([2, false])
    LIMITS.store.bytes = 1
    expect(left(soon)).toEqual([1, false])
    expect(left(soon + 8 * 86_400_000)).toEqual([0, false])
    expect(sh(`find "${process.env.BECKON_HOME}/snapshots/blobs" -type f`)).toBe('')
  })

  test('a snapshot that fails, or is too large, makes a step ask', async () => {
    LIMITS.snapshot.files = 5
    expect(await gated('rm src/a.js')).toMatchObject({
      risk: 'high',
      stakes: expect.stringContaining('more than 5 files'),
    })
    LIMITS.snapshot.files = 1000
    later(600_000)
    expect([(await gated('rm src/a.js')).risk, (await gated()).risk]).toEqual(['low', 'low'])
    vi.stubEnv('BECKON_HOME', join(root, 'local.db'))
    expect([(await gated('rm src/a.js')).risk, (await gated()).risk]).toEqual(['high', 'medium'])
  })
})

test('what can be undone is low risk, and nothing else is', async () => {
  start()
  sh(
    'mkdir media deep; head -c 6000000 /dev/zero > media/big.bin; echo m > media/m; git init -q deep/repo; ln -s .. up',
  )
  const undoable = `rm -rf src|rm src/*.js|mv src/a.js src/c.js|rm -r server|rm -rf dist node_modules build|rm dist/a.js|rm link|rm gone
    |rm src/a.pyc|git rm src/a.js|git checkout -- .|git reset --hard|git clean -fd|git checkout --theirs src/a.js|cd src && rm a.js`
  const lost = `rm -rf .git|rm -rf .|rm -rf .g*|rm .git/index|rm local.db|rm LOCAL.db|rm *.db|rm server/.env|mv local.db x|rm -r data|rm data/d.csv
    |rm -r media|rm -r deep|rm up/x|rm ../x|find . -name '*.db' -delete|find . -name HEAD -delete|git clean -fdx|git clean -ffd|git clean -fx local.db
    |git reset --hard HEAD~1|git reset --hard; git branch -D x|git --work-tree=.. checkout .|git checkout . && git push -f|git stash drop`
  for (const [commands, isLow] of [
    [undoable, true],
    [lost, false],
  ])
    for (const command of commands.split(/\s*\|/)) {
      // The folder above is the temporary one, where anything may go.
      const { call } = await protect({ tool: 'shell', args: { command }, cwd: root }, worktreeFor(root))
      const losses = classify(call, { root, rules: [], protectedPaths: [] }).needs.filter(({ scope }) =>
        /delete|destructive/.test(scope),
      )
      expect(losses.length, command).toBeGreaterThan(0)
      expect(
        losses.every(({ scope, risk }) => risk === 'low' && call.facts.undo.scopes.includes(scope)),
        command,
      ).toBe(isLow)
    }
  expect((await gated('rm -r src')).stakes).toBe('A snapshot holds what it removes, and “beckon undo” puts that back.')
  expect((await gated('rm local.db')).stakes).toBe('It cannot be undone. It deletes local.db, which git ignores.')
  expect((await gated('rm -r src; git push')).stakes).toContain('The rest cannot be undone.')
})
