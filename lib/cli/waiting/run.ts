import { isDeepStrictEqual } from 'node:util'
import type { Beckon } from '../../client/beckon.ts'
import type { ToolCall } from '../../client/gate.ts'
import type { JsonObject, Risk } from '../../contract/common.ts'
import { LEAVE_SCOPE, PORT_SCOPE } from '../../core/scopes/scopes.ts'
import { shellLine } from '../../core/shell/shell-line.ts'
import { agentConnection } from '../../runner/connection.ts'
import { type Exit, execute, whyUnstartable } from '../../runner/execute.ts'
import { followLinks } from '../../runner/facts/links.ts'
import { lookUp } from '../../runner/facts/look-up.ts'
import { findPushed, PUSHES_CHANGED, pushesHaveChanged, withPushes } from '../../runner/facts/push.ts'
import { realPath } from '../../runner/facts/real-path.ts'
import { gate, type Runnable } from '../../runner/gate.ts'
import { lastingScopes, reachOf } from '../../runner/hooks/reach.ts'
import { projectsAround } from '../../runner/projects.ts'
import { sandboxPolicy } from '../../runner/sandbox/policy.ts'
import { protect, worktreeFor } from '../../runner/undo/protect.ts'
import { contain } from '../../runner/wrapper/contain.ts'
import { reportError } from '../../server/host/cli-error.ts'
import { agentFor, endBy, fieldsOf, remark, sayWaiting, untilStopped } from './agent.ts'
import { WAIT_EXIT, type WaitFlags } from './flags.ts'
import { placeRun } from './place.ts'

export interface RunFlags extends WaitFlags {
  scope?: string[]
  risk?: Risk
}

const CANCELLING_RULES = ['cancelled', 'withdrawn', 'session_ended']
const EDIT_PROBLEMS = {
  edit_unusable: 'Not run. The edit changed more than the command, or would leave the sandbox in another way.',
  edit_unseen: 'Not run. The edit follows a symbolic link, or leaves the sandbox, which the gate has not seen.',
}
const HOW_TO_ASK = `For a host, add --scope network.external:HOST. For a service on this machine, add --scope ${PORT_SCOPE}:PORT. To run outside the sandbox, add --scope ${LEAVE_SCOPE}.`

interface Command {
  words: string[]
  isContained: boolean
}

function toRunnable(words: string[], command: string, root: string, flags: RunFlags): Runnable<Command> {
  const { scopes, paths } = followLinks('shell', { command }, process.cwd())
  const facts = lookUp('shell', { command }, process.cwd())
  const placed = placeRun(command, flags.scope ?? [], root, facts)
  const call = {
    ...fieldsOf(flags),
    tool: 'shell',
    args: { command },
    required_authority: [...new Set([...(flags.scope ?? []), ...scopes, ...placed.scopes])],
    linked_paths: paths,
    facts: { ...facts, ...placed.facts },
    risk_level: flags.risk,
  }
  return { input: { words, isContained: placed.facts.contained === true }, call }
}

/** An edit is a line of shell, which the gate judged as bash would read it, and by where the original would have run. */
function edited(args: JsonObject, original: ToolCall, root: string, flags: RunFlags): Runnable<Command> | null {
  const { command, ...others } = args
  if (typeof command !== 'string' || Object.keys(others).length > 0) return null
  const next = toRunnable(['bash', '-c', '--', command], command, root, flags)
  return next.input.isContained || isDeepStrictEqual(next.call.facts?.exit, original.facts?.exit) ? next : null
}

async function runContained(beckon: Beckon, words: string[], root: string, allowed: string[]): Promise<Exit> {
  const unstartable = whyUnstartable(words[0] ?? '')
  if (unstartable) return unstartable
  const { url } = agentConnection()
  const reach = reachOf([...allowed, ...lastingScopes((await beckon.context()).grants)], sandboxPolicy({ root }), url)
  const exit = await contain(words, { root, url, ...reach })
  if (exit.hindrance) remark(exit.hindrance, HOW_TO_ASK)
  return exit
}

async function gateAndRun(words: string[], flags: RunFlags): Promise<number> {
  const beckon = agentFor(flags)
  const worktree = worktreeFor(process.cwd()) ?? worktreeFor(process.cwd(), projectsAround(process.cwd())[0])
  const root = worktree?.root ?? realPath(process.cwd())
  const { input, call } = toRunnable(words, shellLine(words), root, flags)
  const { call: asked, keep } = await protect(withPushes(call), worktree, flags.scope)
  const gated = await gate(
    (body) =>
      untilStopped((signal) => beckon.gate(body, { signal, onPending: ({ request_url }) => sayWaiting(request_url) })),
    { input, call: asked },
    (args) => edited(args, call, root, flags),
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
  if (decision.edited && !gated.problem) remark('A person edited the command. Running:', gated.input.words.at(-1))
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
      : await (gated.input.isContained
          ? runContained(beckon, gated.input.words, root, decision.scopes)
          : execute(gated.input.words))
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
