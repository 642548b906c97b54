import { agentConnection, variable } from '../connection.ts'
import { firstDueAt, type Server, startedAt } from './api.ts'
import type { Runner } from './types.ts'

export interface Flags {
  wait?: string
  project?: string
  home?: string
}

/** What each step of the hook works with. */
export interface Hook {
  runner: Runner
  /** The connected folder. A runner's `cwd` follows its commands, so the first one seen may lie anywhere. */
  root: string | undefined
  /** When to stop waiting for a person. */
  deadline: number
  /** Looked up only when needed, so that bookkeeping works without a key. */
  server(): Server
}

export function readFlags(words: string[]): Flags {
  const flags: Flags = {}
  const rest = words.flatMap((word) => /^(--\w+)=(.*)/s.exec(word)?.slice(1) ?? word)
  for (let at = 0; at < rest.length; at += 2) {
    const name = /^--(wait|project|home)$/.exec(rest[at] ?? '')?.[1] as keyof Flags | undefined
    if (!name || rest[at + 1] === undefined)
      throw new Error(`The hook cannot use ${rest[at]}. See "beckon hook --help".`)
    flags[name] = rest[at + 1]
  }
  return flags
}

/** The shorter of flag and setting, since the flag is what fits the timeout in the runner's settings. */
function waitSeconds(runner: Runner, flags: Flags): number {
  const given = [flags.wait, variable('BECKON_HOOK_WAIT')].flatMap((text) => text ?? [])
  const bad = given.find((text) => !/^\d{1,6}(?:\.\d+)?$/.test(text))
  if (bad !== undefined) throw new Error(`--wait and BECKON_HOOK_WAIT take a number of seconds, not "${bad}".`)
  return given.length > 0 ? Math.min(...given.map(Number)) : runner.waitSeconds
}

export function createHook(runner: Runner, flags: Flags, cwd: string | undefined): Hook {
  if (flags.home) process.env.BECKON_HOME = flags.home
  return {
    runner,
    root: flags.project,
    deadline: startedAt() + waitSeconds(runner, flags) * 1000,
    server: () => ({ ...agentConnection(flags.project ?? cwd, runner.name), firstDueAt: firstDueAt() }),
  }
}
