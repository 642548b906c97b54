import { parseArgs } from 'node:util'
import type { JsonObject } from '../../contract/common.ts'
import { textOf } from '../agents/payload.ts'
import { agentConnection, connectionOf, variable } from '../connection.ts'
import { isTooWide, worktreesOf } from '../facts/repository.ts'
import { projectsAround } from '../projects.ts'
import { firstDueAt, HookApi, startedAt } from './api.ts'
import { locate, type Place, refresh } from './locate.ts'
import type { Hook, HookEvent, Runner } from './types.ts'

type Flags = { wait?: string; listen?: string; project?: string; home?: string; connected?: boolean }

export function readFlags(args: string[]): Flags {
  const text = { type: 'string' } as const
  try {
    const options = { wait: text, listen: text, project: text, home: text, connected: { type: 'boolean' } } as const
    const flags = parseArgs({ args, options }).values
    if (flags.home) process.env.BECKON_HOME = flags.home
    return flags
  } catch (error) {
    throw new Error(`The hook cannot use its flags: ${(error as Error).message}. See "beckon hook --help".`)
  }
}

/** The shorter of flag and setting, since the flag is what fits the timeout in the runner's settings. */
function waitSeconds(runner: Runner, flags: Flags, own?: number): number {
  const given = [flags.wait, variable('BECKON_HOOK_WAIT'), own?.toString()].flatMap((text) => text ?? [])
  const bad = given.find((text) => !/^\d{1,6}(?:\.\d+)?$/.test(text))
  if (bad !== undefined) throw new Error(`--wait and BECKON_HOOK_WAIT take a number of seconds, not "${bad}".`)
  return given.length > 0 ? Math.min(...given.map(Number)) : runner.waitSeconds
}

function listensUntil({ listen }: Flags): number | undefined {
  if (listen === undefined) return undefined
  if (!/^\d{1,6}$/.test(listen)) throw new Error(`--listen takes a number of seconds, not "${listen}".`)
  return startedAt() + Number(listen) * 1000
}

const workspaceOf = ({ workspace_roots: roots }: JsonObject): string[] =>
  [roots].flat().flatMap((root) => textOf(root) ?? [])

/** The folder where the session started comes first, so that no `cd` leads out of the gate. */
export function placeOf(runner: Runner, payload: JsonObject): Place | null {
  const started = runner.startVariable ? variable(runner.startVariable) : process.cwd()
  const folders = [...workspaceOf(payload), started, textOf(payload.cwd)].flatMap((folder) => folder ?? [])
  return locate(runner.name, folders.length > 0 ? folders : [process.cwd()])
}

/** The user-wide hook. It takes no key and no address from the environment, which a project can set. */
export async function hookAt(found: Place, runner: Runner, flags: Flags, event: HookEvent): Promise<Hook> {
  const isUnseen =
    event.type === 'start' &&
    (found.project.seen?.includes(found.root) === false || runner.isBehind?.(found.project, found.root))
  const isDue = isUnseen || (found.isNew && event.type !== 'end')
  const { project, root } = isDue ? await refresh(runner.name, found) : found
  const deadline = startedAt() + waitSeconds(runner, flags, project.wait) * 1000
  return {
    runner,
    project,
    root,
    worktrees: [...new Set([...worktreesOf(project), root])].filter((folder) => !isTooWide(folder)),
    listensUntil: listensUntil(flags),
    api: () => new HookApi({ ...connectionOf(project), firstDueAt: isDue ? undefined : firstDueAt(), deadline }),
  }
}

/** A hook that was installed by hand, or in one project's settings by version 0.1. */
export function createHook(runner: Runner, flags: Flags, payload: JsonObject): Hook {
  const deadline = startedAt() + waitSeconds(runner, flags) * 1000
  const [project] = flags.project ? projectsAround(flags.project, runner.name) : []
  const folder = flags.project ?? textOf(payload.cwd) ?? workspaceOf(payload)[0]
  return {
    runner,
    project,
    root: flags.project,
    worktrees: project ? worktreesOf(project) : [],
    listensUntil: listensUntil(flags),
    api: () => new HookApi({ ...agentConnection(folder, runner.name), firstDueAt: firstDueAt(), deadline }),
  }
}
