import type { ToolCall } from '../../client/gate.ts'
import type { JsonObject, Risk } from '../../contract/common.ts'
import { shellLine } from '../../core/shell/shell-line.ts'
import { execute } from '../../runner/execute.ts'
import { followLinks } from '../../runner/facts/links.ts'
import { lookUp } from '../../runner/facts/look-up.ts'
import { findPushed, PUSHES_CHANGED, pushesHaveChanged, withPushes } from '../../runner/facts/push.ts'
import { gate, type Runnable } from '../../runner/gate.ts'
import { projectsAround } from '../../runner/projects.ts'
import { protect, worktreeFor } from '../../runner/undo/protect.ts'
import { reportError } from '../../server/host/cli-error.ts'
import { agentFor, endBy, fieldsOf, remark, sayWaiting, untilStopped } from './agent.ts'
import { WAIT_EXIT, type WaitFlags } from './flags.ts'

export interface RunFlags extends WaitFlags {
  scope?: string[]
  risk?: Risk
}

const CANCELLING_RULES = ['cancelled', 'withdrawn', 'session_ended']
const EDIT_PROBLEMS = {
  edit_unusable: 'Not run. The edit changed more than the command.',
  edit_unseen: 'Not run. The edit follows a symbolic link that the gate has not seen.',
}

function toCall(command: string, flags: RunFlags): ToolCall {
  const { scopes, paths } = followLinks('shell', { command }, process.cwd())
  return {
    ...fieldsOf(flags),
    tool: 'shell',
    args: { command },
    required_authority: [...(flags.scope ?? []), ...scopes],
    linked_paths: paths,
    facts: lookUp('shell', { command }, process.cwd()),
    risk_level: flags.risk,
  }
}

/** An edit is a line of shell, which the gate judged as bash would read it. */
function edited({ command, ...others }: JsonObject, flags: RunFlags): Runnable<string[]> | null {
  if (typeof command !== 'string' || Object.keys(others).length > 0) return null
  return { input: ['bash', '-c', '--', command], call: toCall(command, flags) }
}

async function gateAndRun(words: string[], flags: RunFlags): Promise<number> {
  const beckon = agentFor(flags)
  const worktree = worktreeFor(process.cwd()) ?? worktreeFor(process.cwd(), projectsAround(process.cwd())[0])
  const { call: asked, keep } = await protect(withPushes(toCall(shellLine(words), flags)), worktree, flags.scope)
  const gated = await gate(
    (call) =>
      untilStopped((signal) => beckon.gate(call, { signal, onPending: ({ request_url }) => sayWaiting(request_url) })),
    { input: words, call: asked },
    (args) => edited(args, flags),
  )
  const { decision } = gated
  const { reason, rule, comment } = decision
  const note = comment && !reason.endsWith(comment) && `Note: ${comment}`
  if (gated.problem === 'not_allowed') {
    remark('Not run.', reason, note)
    if (rule === 'expired') return WAIT_EXIT.expired
    return CANCELLING_RULES.includes(rule) ? WAIT_EXIT.cancelled : WAIT_EXIT.denied
  }
  remark(note)
  if (decision.edited && !gated.problem) remark('A person edited the command. Running:', gated.input.at(-1))
  await keep(decision)
  const isOutdated = decision.request_id !== null && pushesHaveChanged(asked)
  const { code, signal, error, interrupted } =
    gated.problem || isOutdated
      ? ({
          code: 'undecided',
          signal: null,
          error: gated.problem ? EDIT_PROBLEMS[gated.problem] : `Not run. ${PUSHES_CHANGED}`,
          interrupted: true,
        } as const)
      : await execute(gated.input)
  if (typeof code === 'string') remark(error)
  await beckon
    .report({ call_id: decision.call_id, ok: error === undefined, error, interrupted, pushed: findPushed(asked) })
    .catch((failure: Error) => remark('The outcome was not recorded.', failure.message))
  if (signal) return endBy(signal)
  return typeof code === 'string' ? WAIT_EXIT[code] : code
}

/** Returns the code to exit with. Beckon's own failures share one code, since the low ones are the command's. */
export function run(words: string[], flags: RunFlags): Promise<number> {
  return gateAndRun(words, flags).catch((error: unknown) => {
    reportError(error)
    return WAIT_EXIT.undecided
  })
}
