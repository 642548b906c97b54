import { spawn } from 'node:child_process'
import { isatty } from 'node:tty'
import type { Beckon } from '../../client/beckon.ts'
import type { GateDecision } from '../../client/gate.ts'
import type { JsonObject, Risk } from '../../contract/common.ts'
import { shellLine } from '../../core/shell/shell-line.ts'
import { followLinks, type Linked } from '../../runner/facts/links.ts'
import { reportError } from '../../server/host/cli-error.ts'
import { agentFor, endBy, fieldsOf, remark, remarkWaiting, STOP_SIGNALS, untilStopped } from './agent.ts'
import { WAIT_EXIT, type WaitFlags } from './flags.ts'

export interface RunFlags extends WaitFlags {
  scope?: string[]
  risk?: Risk
}

type Ending = { code: number; signal?: NodeJS.Signals | null; error?: string; interrupted?: boolean }

const PASSED_ON = [...STOP_SIGNALS, 'SIGQUIT', 'SIGUSR2'] as const
const CANCELLING_RULES = ['cancelled', 'withdrawn', 'session_ended']

function execute([program = '', ...args]: string[]): Promise<Ending> {
  return new Promise((resolve) => {
    let interrupted = false
    const passOn = (signal: NodeJS.Signals): void => {
      interrupted ||= signal !== 'SIGUSR2'
      // A terminal has sent these to the command already, and many programs take a second one as "stop by force".
      const isFromKeys = (signal === 'SIGINT' || signal === 'SIGQUIT') && [0, 1, 2].some((fd) => isatty(fd))
      if (!isFromKeys) child.kill(signal)
    }
    for (const signal of PASSED_ON) process.on(signal, passOn)
    const child = spawn(program, args, { stdio: 'inherit' })
    child.on('error', ({ code }: NodeJS.ErrnoException) => {
      const missing = code === 'ENOENT'
      const error = missing ? `There is no program "${program}".` : `"${program}" cannot be run (${code}).`
      remark(error)
      resolve({ code: missing ? WAIT_EXIT.missing : WAIT_EXIT.unrunnable, error })
    })
    child.on('exit', (code, signal) => {
      const error = signal ? `Ended by ${signal}.` : code === 0 ? undefined : `Exit code ${code}.`
      resolve({ code: code ?? 1, signal, error, interrupted })
    })
  })
}

/** Only this side can see where a symbolic link leads. */
const linksOf = (command: string): Linked => followLinks('shell', { command }, process.cwd())

function refuseEdit(why: string): Ending {
  const error = `Not run. The edit ${why}.`
  remark(error)
  return { code: WAIT_EXIT.undecided, error, interrupted: true }
}

/** An edit is a line of shell, which the gate judged as bash would read it. */
async function executeEdit({ command, ...others }: JsonObject, seen: Linked): Promise<Ending> {
  if (typeof command !== 'string' || Object.keys(others).length > 0) return refuseEdit('changed more than the command')
  const { scopes, paths } = linksOf(command)
  const unseen = [...scopes, ...paths].some((each) => !seen.scopes.includes(each) && !seen.paths.includes(each))
  if (unseen) return refuseEdit('follows a symbolic link that the gate has not seen')
  remark('A person edited the command. Running:', command)
  return execute(['bash', '-c', '--', command])
}

async function report(
  beckon: Beckon,
  decision: GateDecision,
  { code, signal, error, interrupted }: Ending,
): Promise<number> {
  await beckon
    .report({ call_id: decision.call_id, ok: error === undefined, error, interrupted })
    .catch((failure: Error) => remark('The outcome was not recorded.', failure.message))
  return signal ? endBy(signal) : code
}

async function gateAndRun(words: string[], flags: RunFlags): Promise<number> {
  const beckon = agentFor(flags)
  const command = shellLine(words)
  const linked = linksOf(command)
  const call = {
    ...fieldsOf(flags),
    tool: 'shell',
    args: { command },
    required_authority: [...(flags.scope ?? []), ...linked.scopes],
    linked_paths: linked.paths,
    risk_level: flags.risk,
  }
  const decision = await untilStopped((signal) =>
    beckon.gate(call, { signal, onPending: ({ request_url }) => remarkWaiting(request_url) }),
  )
  const { reason, rule, comment } = decision
  const note = comment && !reason.endsWith(comment) && `Note: ${comment}`
  if (decision.decision === 'allow') {
    remark(note)
    return report(beckon, decision, await (decision.edited ? executeEdit(decision.args, linked) : execute(words)))
  }
  remark('Not run.', reason, note)
  if (rule === 'expired') return WAIT_EXIT.expired
  return CANCELLING_RULES.includes(rule) ? WAIT_EXIT.cancelled : WAIT_EXIT.denied
}

/** Returns the code to exit with. Beckon's own failures share one code, since the low ones are the command's. */
export function run(words: string[], flags: RunFlags): Promise<number> {
  return gateAndRun(words, flags).catch((error: unknown) => {
    reportError(error)
    return WAIT_EXIT.undecided
  })
}
