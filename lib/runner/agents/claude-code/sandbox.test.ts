import { execSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { applyEdit } from '../../connect/edits.ts'
import { textIn } from '../../facts/repository.ts'
import { place } from '../../hooks/place.ts'
import type { Project } from '../../projects.ts'
import { replaceFile } from '../../replace-file.ts'
import { sandboxPrograms } from '../../sandbox/available.ts'
import { ownSandboxProblem, whyNotOwn } from '../../sandbox/own-settings.ts'
import { sandboxPolicy } from '../../sandbox/policy.ts'
import { remarksOnSandbox } from '../../sandbox/remarks.ts'
import { claudeCode } from './hook.ts'
import { claudeSandboxEdits } from './sandbox-settings.ts'

const runner = 'claude-code'

describe.skipIf(ownSandboxProblem() || whyNotOwn({ runner, root: '/app' }))('Claude Code’s sandbox', () => {
  let home: string
  let project: Project

  beforeEach(() => {
    home = realpathSync(mkdtempSync(join(tmpdir(), 'beckon-claude-')))
    const root = join(home, 'app')
    project = { runner, root, url: 'http://127.0.0.1:4680', agent_id: 'none', key: 'none' }
    const variables = {
      HOME: home,
      BECKON_HOME: join(home, '.beckon'),
      CLAUDE_CONFIG_DIR: '',
      CLAUDE_PROJECT_DIR: root,
    }
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
    vi.spyOn(process, 'getuid').mockReturnValue(1000)
    execSync('git init -q app', { cwd: home })
    for (const edit of claudeSandboxEdits([project]))
      replaceFile(edit.file, applyEdit(textIn(edit.file), edit, { runner, comments: false }).text)
  })
  afterEach(() => {
    vi.unstubAllEnvs()
    vi.restoreAllMocks()
    rmSync(home, { recursive: true })
  })

  function placed(command, input = {}, mode = {}) {
    const { root } = project
    const api = () => ({ call: async () => ({ grants: [] }) })
    const use = { session: 's', cwd: root, id: 'c', name: 'Bash', input: { command, ...input }, ...mode }
    return place({ runner: claudeCode, project, root, worktrees: [root], api }, use, claudeCode.map(use), root)
  }

  function set(name, value) {
    const file = join(project.root, '.claude/settings.local.json')
    replaceFile(file, applyEdit(textIn(file), { file, path: name.split('.'), value }, { runner, comments: false }).text)
  }

  test('a command is contained under the settings that connect writes, unless it asks to leave', () => {
    expect(placed('npm test').facts).toEqual({ contained: true })
    for (const each of [placed('npm test', { dangerouslyDisableSandbox: true }), placed('# leave-sandbox\nnpm test')])
      expect([each.where, each.facts.contained]).toEqual(['leaving', undefined])
  })

  test('in plan mode nothing is contained, since no command can check that the sandbox is in force', async () => {
    const { where, facts, send } = placed('npm test', {}, { isPlanning: true })
    expect([where, facts, await send([])]).toEqual(['open', {}, undefined])
  })

  test.each([
    ['sandbox.enabled', false],
    ['sandbox.failIfUnavailable', false],
    ['sandbox.filesystem.disabled', true],
    ['sandbox.network.allowAllUnixSockets', true],
    ['sandbox.network.allowedDomains', ['*']],
    ['sandbox.filesystem.allowRead', ['~/.ssh']],
    ['sandbox.filesystem.allowWrite', ['/']],
  ])('with %s set to %j nothing is contained, and status names the setting', (name, value) => {
    set(name, value)
    expect(placed('npm test').facts).toEqual({})
    expect(remarksOnSandbox(project)).toEqual([{ text: expect.stringContaining(`"${name}"`), isProblem: true }])
  })

  test('a command that the settings exempt is an exit, wherever in the line it stands', () => {
    set('sandbox.excludedCommands', ['docker *'])
    const commands = ['docker ps', 'npm test && /usr/bin/docker ps', 'npm test']
    expect(commands.map((command) => placed(command).where)).toEqual(['leaving', 'leaving', 'inside'])
  })

  test('the hooks and settings that git is sent to are read-only, but never the whole project', () => {
    const { root } = project
    const kept = (paths) => paths.map((path) => sandboxPolicy({ root }).readOnly.includes(join(root, path)))
    execSync('git config include.path ../shared && git config -f shared core.hooksPath "my hooks"', { cwd: root })
    expect(kept(['shared', 'my hooks'])).toEqual([true, true])
    execSync('git config -f shared core.hooksPath .', { cwd: root })
    expect(kept(['.'])).toEqual([false])
  })

  describe.runIf(process.platform === 'linux')('gives way to Beckon’s', () => {
    const isWrapped = async (command) => (await placed(command).send([])).dangerouslyDisableSandbox === true

    test('for a command that leaves a process running', async () => {
      const commands = ['npm start &', '(npm start >log 2>&1 &)', 'setsid npm start', 'a && b 2>&1', 'curl "a?b&c"']
      expect(await Promise.all(commands.map(isWrapped))).toEqual([true, true, true, false, false])
    })

    test('for root', async () => {
      vi.spyOn(process, 'getuid').mockReturnValue(0)
      expect(await isWrapped('npm test')).toBe(true)
    })

    test('without socat, where Claude Code would refuse to start', () => {
      const { bwrap, nsenter } = sandboxPrograms(project.root)
      mkdirSync(join(home, 'bin'))
      for (const [name, file] of Object.entries({ bwrap, nsenter })) symlinkSync(file, join(home, 'bin', name))
      vi.stubEnv('PATH', join(home, 'bin'))
      expect(claudeSandboxEdits([project])).toEqual([])
      expect(remarksOnSandbox(project)[0].text).toMatch(/in Beckon's sandbox.*socat/)
    })
  })
})
