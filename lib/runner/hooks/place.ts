import type { JsonObject } from '../../contract/common.ts'
import type { Facts } from '../../contract/facts.ts'
import { type Exit, GIT_REMOTE_COMMAND, readExit, readGit } from '../../core/classify/exit.ts'
import { LEAVE_SCOPE } from '../../core/scopes/scopes.ts'
import { analyzeCommand } from '../../core/shell/analyze.ts'
import { lookAtExit } from '../facts/exit.ts'
import { realPath } from '../facts/real-path.ts'
import { gitFolderOf, holds } from '../facts/repository.ts'
import { ASKS_TO_LEAVE } from '../sandbox/advice.ts'
import { withoutStandIns } from '../sandbox/enter.ts'
import { type Policy, sandboxPolicy } from '../sandbox/policy.ts'
import { grantedScopes, reachOf } from './reach.ts'
import type { Hook, MappedCall, ToolUse } from './types.ts'

/** Where a call will run: in a sandbox, out of one, or where there is none to count on. */
export interface Placed {
  where: 'inside' | 'leaving' | 'open'
  facts: Pick<Facts, 'contained' | 'exit'>
  /** The runner's input that runs it there, once the gate has allowed these scopes. Undefined leaves it as it is. */
  send(scopes: string[]): Promise<JsonObject | undefined>
  keepsPrompt?: boolean | undefined
}

const AS_IT_IS = async (): Promise<undefined> => undefined

const gitCommands = ({ steps }: Exit): string[] =>
  steps.flatMap(([program, ...args]) => (program === 'git' && readGit(args)?.command) || [])

/** Whether the text shows something that no sandbox lets through: the person's credentials, or a file out of bounds. */
export function needsOutside(command: string, exit: Exit, cwd: string, { writable, unreadable }: Policy): boolean {
  if (exit.reachesRemote || exit.steps.some(([program]) => program === 'ssh' || program === 'scp')) return true
  const { reads, writes, deletes, scopes } = analyzeCommand(command, cwd)
  const isIn = (folders: string[], path: string): boolean =>
    folders.some((folder) => holds(folder, realPath(path.replace(/^~(?=\/|$)/, process.env.HOME ?? '~'))))
  return (
    [...writes, ...deletes].some((path) => !isIn(writable, path)) ||
    (scopes.some((scope) => scope.startsWith('secret.read')) && reads.some((path) => isIn(unreadable, path)))
  )
}

/** A command of known programs that cannot work inside leaves by itself, so that its one question covers the exit too. */
export function place(hook: Hook, use: ToolUse, mapped: MappedCall, cwd: string): Placed {
  const { project, root, runner } = hook
  const { command } = mapped.args
  const declared = mapped.scopes?.includes(LEAVE_SCOPE) ?? false
  const unchanged: Placed = { where: declared ? 'leaving' : 'open', facts: {}, send: AS_IT_IS }
  if (mapped.tool !== 'shell' || typeof command !== 'string' || use.isRemote) return unchanged
  if (!project || !root || !runner.sandbox) return unchanged
  const policy = sandboxPolicy({ root })
  const call = { hook, use, command, cwd, root, policy }
  const ways = runner.sandbox(call)
  if (!ways) return unchanged

  const exit = readExit(command)
  const around = { cwd, gitFolder: realPath(gitFolderOf(project)), writable: policy.writable }
  const look = (): Facts['exit'] => (exit.isKnown ? lookAtExit(exit, around) : {})
  const { inside, outside, keepsPrompt } = ways
  const leaving = (found: Facts['exit']): Placed => ({
    where: 'leaving',
    facts: { exit: found },
    send: async () => outside?.(withoutStandIns(call)),
    keepsPrompt,
  })
  if (declared || ways.leaves || (outside && ASKS_TO_LEAVE.test(command))) return leaving(look())
  if (!inside) return { ...unchanged, keepsPrompt, send: async () => ways.open?.() }
  if (outside && exit.isKnown && needsOutside(command, exit, cwd, policy)) {
    const found = look()
    // In doubt an exit asks. A fetch may well work inside, where it asks nothing.
    const remote = gitCommands(exit).filter((each) => GIT_REMOTE_COMMAND.test(each))
    const onlyFetches = remote.length > 0 && !remote.includes('push')
    if (!found?.doubt || !onlyFetches) return leaving(found)
  }
  const send = async (scopes: string[]): Promise<JsonObject | undefined> =>
    inside(reachOf([...scopes, ...(await grantedScopes(hook, use.session))], policy, project.url))
  return { where: 'inside', facts: { contained: true }, send, keepsPrompt }
}
