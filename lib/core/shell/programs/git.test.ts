import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { analyzeCommand } from '../analyze.ts'
import { parseGitOptions, VALUED } from './git-options.ts'

// The commands in the table are model-labelled data. Nothing runs them.

describe('options that hide a push, a write, a loss or a program', () => {
  const CASES = {
    'git.push': [
      'git --shallow-file status push',
      'git --attr-source log push',
      'git --super-prefix show push',
      'git subtree -P list push origin main',
      'git for-each-repo --config a.b push',
      'git bisect visualize git push',
      'git http-push https://example.com/a.git main',
    ],
    'git.destructive': [
      'git --shallow-file status push --force',
      'git push --recurse-submodules -- --force',
      'git push --push-opt -- -f',
      'git clean -fd --ex -n',
      'git clean -fdn --no-dry',
      'git clean -fd --end-of-options . -n',
      'git restore --so -S a.ts',
      'git restore --staged --no-staged a.ts',
      'git checkout -d --no-detach -- a.ts',
      'git branch --form -- -D old',
      'git branch --del -f old',
      'git switch --force --discard-changes main',
      "git fetch --prune origin 'refs/heads/*:refs/heads/*'",
      "git fetch --refmap '+refs/heads/*:refs/heads/*' origin main",
      'git fetch -pP origin',
      'git fetch --jobs 2 --upload-pack x origin +a:a',
      'git reset --merge',
      'git tag -d v1',
      'git tag -f v1',
      'git gc --prune=1.second.ago',
      'git repack -ad',
      'git mv -f a b',
      'git diff | git apply -R',
      'git update-ref refs/stash HEAD',
      'git symbolic-ref refs/heads/main refs/heads/other',
    ],
    'filesystem.write:~/notes': [
      'git apply --check --build-fake-ancestor=$HOME/notes p.diff',
      'git apply --check --build-f ~/notes p.diff',
      'git checkout-index -a --prefix=$HOME/notes/',
      'git read-tree --index-output ~/notes HEAD',
      'git log --grep --output --output=$HOME/notes',
      'git blame -S -- --output ~/notes a.ts',
      'git format-patch --stdout --output=$HOME/notes -1',
      'git format-patch -ko ~/notes -1',
      'git archive --prefix -o ~/notes HEAD',
      'git bundle create --version 2 ~/notes HEAD',
      'git clone https://example.com/a.git ~/notes',
      'git -C ~ clone https://example.com/notes.git',
      'git init --separate-git-dir ~/notes',
      'git worktree add ~/notes',
      'git merge-file -L a ~/notes b c',
      'git fast-export --export-marks=$HOME/notes HEAD',
      'git interpret-trailers --in-place ~/notes',
      'git --work-tree ~/notes checkout main',
      'git -c core.worktree=$HOME/notes stash',
      'GIT_INDEX_FILE=~/notes git status',
    ],
    'filesystem.write:~/.gitconfig': ['git config --global user.name A', 'git maintenance start'],
    'filesystem.delete:/repo/a': ['git rm --cached --no-cached a'],
    'git.commit': [
      'git apply --exclude --check p.diff',
      'git config user.name A --get',
      'git tag --message -l v1',
      'git branch --list --no-list new',
      'git notes --ref list add -m a',
      'git stash -- list',
    ],
    'shell.opaque': [
      'git --unheard-of status push',
      'git clone -u ./a https://example.com/a.git',
      'git clone -qu./a https://example.com/a.git',
      'git -c gpg.ssh.defaultKeyCommand=./a commit -S',
      'git -c gc.recentObjectsHook=./a gc',
      "git -c 'submodule.a.update=!./a' submodule update",
      'git -c help.autocorrect=immediate psuh',
      "git -c 'remote.origin.fetch=+refs/heads/*:refs/heads/*' fetch",
      'git -c fetch.pruneTags fetch -p',
      'git --config-env diff.a=b.command=CMD diff',
      'git config core.fsmonitor ./a --get',
      'git init --template ./hooks',
      'git remote add --mirror=push a https://example.com/a.git',
      'git rm -r --pathspec-from-file list',
      'git -C build rm -r :/',
    ],
  }
  it.each(Object.entries(CASES).flatMap(([scope, commands]) => commands.map((command) => [command, scope])))(
    '%s needs %s',
    (command, scope) => expect(analyzeCommand(command, '/repo').scopes).toContain(scope),
  )

  it('notes the files that options print', () => {
    expect(analyzeCommand('git blame --contents=a README.md; git log -L1,9:b', '/repo').reads).toEqual(
      expect.arrayContaining(['/repo/a', '/repo/b']),
    )
  })
})

describe('the option tables, against the installed git', () => {
  const folder = mkdtempSync(join(tmpdir(), 'beckon-git-'))
  const place = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, LC_ALL: 'C' }, encoding: 'utf8' }
  execFileSync('git', ['init', '-q'], place)
  afterAll(() => rmSync(folder, { recursive: true }))
  const ask = (subcommand, question) => {
    const { stdout, stderr } = spawnSync('git', [...subcommand.split(' '), question], place)
    return stdout + stderr
  }
  const takesValue = (subcommand, option) => !parseGitOptions(subcommand, [option, 'word']).operands.includes('word')

  it.each(Object.keys(VALUED))('git %s', (subcommand) => {
    // Newer versions list the options of `git config` under its verbs.
    const asked = subcommand === 'config' && /\bset\b/.test(ask('config', '-h')) ? 'config set' : subcommand
    const listed = asked === 'archive' ? [] : (ask(asked, '--git-completion-helper-all').match(/--[\w-]+=?/g) ?? [])
    const helped = [...ask(asked, '--help-all').matchAll(/^ {4}(-\w)(?:, --\S+)?( [<(])?/gm)]
    const theirs = Object.fromEntries([
      ...listed.map((option) => [option.replace('=', ''), option.endsWith('=')]),
      ...helped.map(([, option, value]) => [option, value !== undefined]),
    ])
    // Its value is optional, though completion offers one.
    if (subcommand === 'remote add') theirs['--mirror'] = false
    expect(Object.keys(theirs).length).toBeGreaterThan(0)
    expect(Object.fromEntries(Object.keys(theirs).map((option) => [option, takesValue(subcommand, option)]))).toEqual(
      theirs,
    )
  })

  it('takes no setting that names a program for a plain one', () => {
    const named = /(?:command|cmd|program|hook|helper|editor|pager|askpass|tunnel|gitproxy|clean|smudge|textconv)$/i
    const settings = ask('help', '--config')
      .split('\n')
      .filter((name) => named.test(name) && !/^(?:advice|color|column)\.|cachetextconv$/.test(name))
    expect(settings.length).toBeGreaterThan(20)
    const plain = settings.filter((name) => analyzeCommand(`git -c '${name}=./a' log`, '/repo').scopes.length === 0)
    expect(plain).toEqual([])
  })
})
