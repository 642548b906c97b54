import { existsSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { JsonObject } from '../../../contract/common.ts'
import { objectOf } from '../../../contract/json.ts'
import { variable } from '../../connection.ts'
import { attempt, realPath } from '../../facts/real-path.ts'
import { holds, textIn } from '../../facts/repository.ts'
import type { Reach, ShellCall, Ways } from '../../hooks/types.ts'
import type { Project } from '../../projects.ts'
import { entered } from '../../sandbox/enter.ts'
import { handOver } from '../../sandbox/hand-over.ts'
import { type Policy, sandboxPolicy } from '../../sandbox/policy.ts'
import { canWrap, isRootOnLinux, isRuledOn, needsBeckons, wrapped, wrapping } from '../../sandbox/ways.ts'
import { escalates, turnOf } from './transcript.ts'

export const PROFILE = 'beckon'
export const SETTINGS = '.codex/config.toml'

/** Spelled as Codex spells it, since that is how it names a trusted hook. */
export function codexHome(): string {
  const moved = variable('CODEX_HOME')
  return moved ? realPath(resolve(moved)) : join(homedir(), '.codex')
}

/** `other` is a sandbox that lets a command write in the project, and is not Beckon's profile. */
type Mode = 'beckon' | 'other' | 'none' | 'unknown'

/**
 * Codex hides these even from a command that it lets out, for which every folder counts as writable. On Linux it then
 * fails on a path through a link, such as /var/run, and on missing ones. So each call checks that no new one has appeared.
 */
export function hiddenPaths({ unreadable }: Policy): string[] {
  const paths = new Set(unreadable.map((path) => realPath(path)))
  return [...paths].filter((path) => process.platform !== 'linux' || existsSync(path))
}

const isOpenIn = ({ writable }: Policy, path: string): boolean => writable.some((each) => holds(each, realPath(path)))

function holdsPolicy({ permission_profile: profile }: JsonObject, policy: Policy): boolean {
  const entries = [objectOf(objectOf(profile).file_system).entries ?? []].flat().map(objectOf)
  const paths = (wanted: string): string[] =>
    entries.flatMap(({ path, access }) => (access === wanted && objectOf(path).path) || []).map(String)
  const isOpen = (path: string): boolean => isOpenIn(policy, path)
  const hidden = paths('deny')
  return paths('write').every(isOpen) && hiddenPaths(policy).every((path) => hidden.includes(path) || isOpen(path))
}

const choosesProfile = (settings: string): boolean =>
  new RegExp(`^default_permissions = "${PROFILE}"`, 'm').test(settings)

const hidesAll = (settings: string, policy: Policy): boolean =>
  hiddenPaths(policy).every((path) => settings.includes(`${JSON.stringify(path)} = "deny"`) || isOpenIn(policy, path))

/** Whether settings that Beckon wrote have fallen behind, as when the person has since signed in to another service. */
export function isBehind(_: Project, root: string): boolean {
  const settings = textIn(join(root, SETTINGS))
  return choosesProfile(settings) && !hidesAll(settings, sandboxPolicy({ root }))
}

/** The transcript records what is in force, flags included. Without one, the files have to do. */
function modeOf({ use, root, policy }: ShellCall): Mode {
  const turn = turnOf(use.transcript)
  if (!turn) {
    const [own, users] = [textIn(join(root, SETTINGS)), textIn(join(codexHome(), 'config.toml'))]
    if (!choosesProfile(own) || /^\s*sandbox_mode\s*=/m.test(`${own}\n${users}`)) return 'unknown'
    return hidesAll(own, policy) ? 'beckon' : 'other'
  }
  if (objectOf(turn.active_permission_profile).id === PROFILE && holdsPolicy(turn, policy)) return 'beckon'
  const { type } = objectOf(turn.sandbox_policy)
  return type === 'workspace-write' ? 'other' : type === 'danger-full-access' ? 'none' : 'unknown'
}

/** The first words of the commands that the person's rules forbid, or have Codex ask about. */
function ruledCommands(root: string): string[] {
  const texts = [codexHome(), join(root, '.codex'), '/etc/codex']
    .map((folder) => join(folder, 'rules'))
    .flatMap((folder) => (attempt(() => readdirSync(folder)) ?? []).map((name) => textIn(join(folder, name))))
  return texts
    .flatMap((text) => text.split('prefix_rule'))
    .filter((rule) => /decision\s*=\s*["'](?:forbidden|prompt)/.test(rule))
    .map((rule) => /pattern\s*=\s*\[((?:\s*["'][^"']*["']\s*,?)*)/.exec(rule)?.[1] ?? '')
    .map((words) => [...words.matchAll(/["']([^"']*)["']/g)].map(([, word]) => word).join(' '))
}

/**
 * Its own sandbox where Beckon's profile is in force. Beckon's takes over where it is not, as in the first session in a
 * new worktree or under `--sandbox`, for root, and for what `needsBeckons` lists. A read-only session is left as it is.
 */
function waysFor(call: ShellCall): Ways {
  const { use, command, root } = call
  const mode = modeOf(call)
  // Codex could not apply the person's rules to a command that it does not run itself.
  const keepsPrompt = isRuledOn(command, ruledCommands(root))
  const hasOwn = mode === 'beckon' && !isRootOnLinux()
  if (mode === 'unknown' || (keepsPrompt && !hasOwn)) return { keepsPrompt }
  if (mode === 'none') return wrapping(call)
  const mayWrap = (): boolean => !keepsPrompt && canWrap(call)
  const inside = (reach: Reach): JsonObject => ({
    ...use.input,
    command:
      !hasOwn || (needsBeckons(call, reach) && mayWrap())
        ? handOver(call, { command: wrapped(call, reach), takesInput: true })
        : entered(call, 'CODEX_NETWORK_PROXY_ACTIVE'),
  })
  const outside = (line: string): JsonObject => ({
    ...use.input,
    command: handOver(call, { command: line, takesInput: false }),
  })
  if (!hasOwn && !mayWrap()) return mode === 'beckon' ? { outside } : {}
  return { keepsPrompt, inside, outside: keepsPrompt ? undefined : outside }
}

export const codexSandbox = (call: ShellCall): Ways | null =>
  call.use.name === 'Bash' ? { ...waysFor(call), leaves: escalates(call.use) === true } : null
