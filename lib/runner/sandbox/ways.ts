import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { plain } from '../../core/shell/marks.ts'
import { readSteps } from '../../core/shell/steps.ts'
import { attempt, realPath } from '../facts/real-path.ts'
import { sessionFolder } from '../hooks/tickets.ts'
import type { Reach, ShellCall, Ways } from '../hooks/types.ts'
import { isRoot, sandboxProblem } from './available.ts'
import { besideOwnSandbox } from './enter.ts'
import { isKept, type Wrapped, wrappedLine } from './line.ts'

/** As root, both runners' sandboxes leave /proc writable to a program that is still root. Beckon's own does not. */
export const isRootOnLinux = (): boolean => process.platform === 'linux' && isRoot()

const LEAVES_RUNNING = /(?<![&|<>\\])&(?![&>])(?=[\s)]|$)|\b(?:nohup|setsid|pm2|pg_ctl)\s|--daemon/

/**
 * What a runner's own sandbox cannot do: open a host or a port for one session, keep a process after its call, or reach
 * one that Beckon's sandbox keeps.
 */
export const needsBeckons = ({ command, policy }: ShellCall, { hosts, ports }: Reach): boolean =>
  hosts.length + ports.length > 0 || LEAVES_RUNNING.test(command) || isKept(policy.cache)

/** Without a variable for it, the runner starts the hook there. */
export const startOf = ({ hook: { runner }, root }: ShellCall): string =>
  realPath(runner.startVariable ? process.env[runner.startVariable] || root : process.cwd())

/** Tried once a session. Should it stop working later, a wrapped command fails. */
export function canWrap({ use, root }: ShellCall): boolean {
  const sign = join(sessionFolder(use.session), 'can-wrap')
  if (existsSync(sign)) return true
  if (sandboxProblem(root) !== null) return false
  attempt(() => {
    mkdirSync(sessionFolder(use.session), { recursive: true, mode: 0o700 })
    writeFileSync(sign, '')
  })
  return true
}

export function passFor(call: ShellCall, reach: Reach): Wrapped {
  const { hook, command, root } = call
  const url = hook.project?.url ?? ''
  return { command, before: besideOwnSandbox(call), root, start: startOf(call), url, ...reach }
}

/** The line that runs the command in Beckon's own sandbox. */
export const wrapped = (call: ShellCall, reach: Reach): string => wrappedLine(passFor(call, reach))

/** For a runner with no sandbox of its own. */
export const wrapping = (call: ShellCall): Ways =>
  canWrap(call)
    ? { inside: (reach) => ({ ...call.use.input, command: wrapped(call, reach) }), outside: () => undefined }
    : {}

/** Whether one of the runner's own rules, each known by the words that it begins with, may be about this command. */
export function isRuledOn(command: string, beginnings: string[]): boolean {
  if (beginnings.length === 0) return false
  const lines = readSteps(command).steps.map((words) => ` ${words.map(plain).join(' ')}`)
  return beginnings.some((words) => lines.some((line) => line.includes(` ${words}`) || line.includes(`/${words}`)))
}
