import { existsSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, relative, resolve } from 'node:path'
import type { JsonObject } from '../../../contract/common.ts'
import { objectOf } from '../../../contract/json.ts'
import { attempt, realPath } from '../../facts/real-path.ts'
import { gitFolderOf, holds, textIn } from '../../facts/repository.ts'
import type { Reach, ShellCall, Ways } from '../../hooks/types.ts'
import type { Project } from '../../projects.ts'
import { entered } from '../../sandbox/enter.ts'
import { type Policy, sandboxPolicy } from '../../sandbox/policy.ts'
import { canWrap, isRootOnLinux, isRuledOn, needsBeckons, startOf, wrapped } from '../../sandbox/ways.ts'
import { claudeConfig } from './skill-folder.ts'

const MANAGED = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code'

/** Claude Code reads the main worktree's file in every worktree and subfolder. */
export const localSettings = (folder: string): string => join(folder, '.claude/settings.local.json')

/** The settings of a session that began in `start`. */
export class Settings {
  /** The one that decides comes first. */
  readonly #files: { file: string; settings: JsonObject }[]

  constructor(project: Project, start: string) {
    const added = attempt(() => readdirSync(join(MANAGED, 'managed-settings.d')).sort().reverse()) ?? []
    const files = [
      ...[...added.map((name) => `managed-settings.d/${name}`), 'managed-settings.json'].map((name) =>
        join(MANAGED, name),
      ),
      localSettings(start),
      ...(existsSync(gitFolderOf(project)) ? [localSettings(project.root)] : []),
      join(start, '.claude/settings.json'),
      join(claudeConfig(), 'settings.json'),
    ]
    this.#files = [...new Set(files)].map((file) => ({
      file,
      settings: objectOf(attempt(() => JSON.parse(textIn(file).trim() || '{}'))),
    }))
  }

  all(name: string): { file: string; value: unknown }[] {
    return this.#files.flatMap(({ file, settings }) => {
      const value = name.split('.').reduce((outer: unknown, key) => objectOf(outer)[key], settings)
      return value === undefined ? [] : { file, value }
    })
  }

  value(name: string): unknown {
    return this.all(name)[0]?.value
  }

  /** A list is merged from all the files. */
  list(name: string): unknown[] {
    return this.all(name).flatMap(({ value }) => value)
  }
}

const PYTEST_FILES = ['pytest.ini', 'conftest.py', 'pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt']
const SWITCHES = ['filesystem.disabled', 'network.allowAllUnixSockets', 'enableWeakerNestedSandbox', 'allowAppleEvents']
const OPENINGS = ['network.allowUnixSockets', 'network.httpProxyPort', 'network.socksProxyPort']

/** The folder that a path or a rule's pattern stands for. */
function folderOf(entry: unknown, start: string): string[] {
  const home = realPath(homedir())
  return [objectOf(entry).path ?? entry]
    .flat()
    .map((path) => resolve(start, String(path).replace(/^~/, home).replace(/\*.*/, '')))
}

/** The setting with which the person has made the sandbox less than Beckon's policy; null if there is none. */
export function loosening(settings: Settings, start: string, { writable, unreadable }: Policy): string | null {
  const home = realPath(homedir())
  const runsOutside = (path: string): boolean =>
    !writable.some((each) => holds(each, path)) && (holds(path, home) || /^\.[^.]/.test(relative(home, path)))
  const showsSecrets = (path: string): boolean => unreadable.some((each) => holds(each, path) || holds(path, each))
  const where = (name: string, test: (entry: unknown) => boolean): string | undefined => {
    const found = settings.all(name).find(({ value }) => [value].flat().some(test))
    return found && `"${name}" in ${found.file}`
  }
  const opens = (entry: unknown): boolean => folderOf(entry, start).some(runsOutside)
  const isOff = (name: string): string | undefined =>
    settings.value(name) === false ? where(name, (value) => value === false) : undefined
  return (
    [
      isOff('sandbox.enabled'),
      settings.value('sandbox.enabled') === true && isOff('sandbox.failIfUnavailable'),
      ...[...SWITCHES, ...OPENINGS].map((name) => where(`sandbox.${name}`, Boolean)),
      where('sandbox.network.allowedDomains', (host) => host === '*'),
      where('sandbox.filesystem.allowRead', (entry) => folderOf(entry, start).some(showsSecrets)),
      ...['sandbox.filesystem.allowWrite', 'sandbox.filesystem.allow', 'permissions.additionalDirectories'].map(
        (name) => where(name, opens),
      ),
      where('permissions.allow', (rule) => opens(/^Edit\((~.*|\/\/.*)\)$/.exec(String(rule))?.[1] ?? '.')),
    ].find(Boolean) || null
  )
}

const beginningOf = (pattern: unknown): string =>
  String(pattern)
    .replace(/:?\*.*/s, '')
    .trim()

function rulesOf(settings: Settings, kind: 'ask' | 'deny'): string[] {
  return settings
    .list(`permissions.${kind}`)
    .flatMap((rule) => /^Bash\((.+)\)$/s.exec(String(rule))?.[1] ?? [])
    .map(beginningOf)
}

/** Whether the settings still hold all of the policy, which grows with each worktree and variable. */
function isCurrent(settings: Settings, { unreadable, readOnly, removed }: Policy, root: string): boolean {
  const [hidden, kept] = [settings.list('sandbox.filesystem.denyRead'), settings.list('sandbox.filesystem.denyWrite')]
  const names = settings.list('sandbox.credentials.envVars').map((entry) => objectOf(entry).name)
  return (
    unreadable.every((path) => hidden.includes(path)) &&
    readOnly.every((path) => kept.includes(path) || !holds(root, path)) &&
    removed.every((name) => names.includes(name))
  )
}

/** Whether settings that Beckon wrote have fallen behind, as when this session has a new credential in a variable. */
export function isBehind(project: Project, root: string): boolean {
  const settings = new Settings(project, root)
  return settings.value('sandbox.enabled') === true && !isCurrent(settings, sandboxPolicy({ root }), root)
}

/** Claude Code's shell keeps its folder from call to call, which a `cd` inside the wrapper would not change. */
function wrappedWithCd(call: ShellCall, reach: Reach): string {
  const [, cd] = /^\s*(cd (?:[\w./~-]+|'[^']*'|"[^"$`\\]*"))\s*(?:&&|;|\n|$)/.exec(call.command) ?? []
  const line = wrapped(call, reach)
  return cd ? `${line}\nbeckon_status=$?; ${cd} 2>/dev/null; (exit $beckon_status)` : line
}

/** On Linux, Claude Code fills the project with devices as stand-ins, and pytest before version 8 stops at the first. */
const mayRunPytest = ({ command, root }: ShellCall): boolean =>
  /\b(?:py\.?test|tox|nox)\b/.test(command) ||
  (/\b(?:test|check)/.test(command) && PYTEST_FILES.some((name) => existsSync(join(root, name))))

/**
 * Its own sandbox where that holds the policy. Beckon's takes over where it cannot: for root, until new settings are
 * in force, for pytest, and for what `needsBeckons` lists.
 */
export function claudeSandbox(call: ShellCall): Ways | null {
  const { hook, use, command, root, policy } = call
  if (!hook.project || !/^(?:Bash|Monitor)$/.test(use.name)) return null
  const start = startOf(call)
  const settings = new Settings(hook.project, start)
  const isOn = settings.value('sandbox.enabled') === true
  const keepsPrompt = isRuledOn(command, rulesOf(settings, 'ask'))
  const mayLeave = use.name === 'Bash' && settings.value('sandbox.allowUnsandboxedCommands') !== false
  const unsandboxed = (line: string): JsonObject => ({
    ...use.input,
    command: line,
    ...(isOn && { dangerouslyDisableSandbox: true }),
  })
  if (isOn && isRuledOn(command, settings.list('sandbox.excludedCommands').map(beginningOf)))
    return { leaves: true, keepsPrompt }
  if (use.isFinal || loosening(settings, start, policy)) return { keepsPrompt }

  // Only a changed command can check that no flag has turned the sandbox off, and plan mode must judge the model's own.
  const mayChange = !use.isPlanning
  const hasOwn = isOn && settings.value('sandbox.failIfUnavailable') === true && !isRootOnLinux()
  const isOwnEnough = hasOwn && isCurrent(settings, policy, root)
  // Claude Code could not apply the person's rules to a wrapped command.
  const mayWrap = (): boolean =>
    (mayLeave || !isOn) && !(keepsPrompt || isRuledOn(command, rulesOf(settings, 'deny'))) && canWrap(call)
  function inside(reach: Reach): JsonObject {
    const needsOther = needsBeckons(call, reach) || mayRunPytest(call)
    if (!isOwnEnough || (needsOther && mayWrap())) return unsandboxed(wrappedWithCd(call, reach))
    return { ...use.input, command: entered(call, 'SANDBOX_RUNTIME') }
  }
  const outside = (line: string): JsonObject | undefined => (isOn ? unsandboxed(line) : undefined)
  return {
    keepsPrompt,
    inside: mayChange && (isOwnEnough || mayWrap()) ? inside : undefined,
    outside: mayLeave || !isOn ? outside : undefined,
  }
}
