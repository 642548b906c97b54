import { parseArgs } from 'node:util'
import { agentConnection, variable } from '../connection.ts'
import { worktreesOf } from '../facts/repository.ts'
import { projectsAround } from '../projects.ts'
import { firstDueAt, HookApi, startedAt } from './api.ts'
import type { Hook, Runner } from './types.ts'

type Flags = { wait?: string; project?: string; home?: string }

export function readFlags(args: string[]): Flags {
  const text = { type: 'string' } as const
  try {
    return parseArgs({ args, options: { wait: text, project: text, home: text } }).values
  } catch (error) {
    throw new Error(`The hook cannot use its flags: ${(error as Error).message}. See "beckon hook --help".`)
  }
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
  const deadline = startedAt() + waitSeconds(runner, flags) * 1000
  const [project] = flags.project ? projectsAround(flags.project, runner.name) : []
  return {
    runner,
    project,
    root: flags.project,
    worktrees: project ? worktreesOf(project) : [],
    api: () =>
      new HookApi({ ...agentConnection(flags.project ?? cwd, runner.name), firstDueAt: firstDueAt(), deadline }),
  }
}
