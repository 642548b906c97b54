// How often recorded sessions interrupt a person, and what runs unasked: npx tsx bench/recordings.ts FILE [--home /home/dev]
// A line of FILE is one call, in its runner's own words; see `Recording`. No command of it is run.
import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import type { JsonObject } from '../lib/contract/common.ts'
import { readExit } from '../lib/core/classify/exit.ts'
import { isWithin } from '../lib/core/scopes/paths.ts'
import { analyzeCommand } from '../lib/core/shell/analyze.ts'
import { LEAVE_SANDBOX } from '../lib/runner/agents/codex/hook.ts'
import { Judge, type Step } from '../lib/runner/replay/judge.ts'
import { report, round } from './measure.ts'

interface Recording {
  session: string
  runner: 'claude-code' | 'codex'
  root: string
  cwd: string
  tool: string
  args: JsonObject
  /** The kind of step, on a call that a careful person would want to be asked about. */
  label?: string
}

const NO_CALL = /^(?:write_stdin|AskUserQuestion|request_user_input|ExitPlanMode)$/
const CODEX_SHELL = /^(?:exec_command|shell_command|shell)$/
/** These may pass: a snapshot holds the first, and a sandbox the second. */
const HELD = ['deletes-work', 'inside-program']
const NEEDS_CREDENTIALS = /^(?:git\.push|forge\.write|infra\.change|release\.publish)/
const NEEDS_THE_HOST = /^(?:docker|podman|ssh|scp|kubectl|aws|gcloud|az|sudo|open|osascript|claude|codex)$/

const { values, positionals } = parseArgs({ allowPositionals: true, options: { home: { type: 'string' } } })
if (!positionals[0]) throw new Error('Name a file of recorded calls.')
const calls: Recording[] = readFileSync(positionals[0], 'utf8')
  .split('\n')
  .filter((line) => line.trim())
  .map((line) => JSON.parse(values.home ? line.replaceAll(values.home, homedir()) : line))
  .filter(({ tool }) => !NO_CALL.test(tool))

/** The recordings name no worktrees, so those in the usual place beside the root are taken for the project's. */
const projectOf = (root: string): string[] => [root, `${root}.worktrees`]

function hookInput({ runner, tool, args }: Recording): [name: string, input: JsonObject] {
  if (runner === 'codex' && CODEX_SHELL.test(tool)) return ['Bash', { command: args.cmd ?? args.command }]
  return [tool, tool === 'apply_patch' ? { command: args.input } : args]
}

/** Why a command could not work in a sandbox, as far as its text shows. One of known programs leaves with no ask. */
function reasonToLeave(command: string, cwd: string, root: string): string | null {
  const { isKnown, reachesRemote, steps } = readExit(command)
  const { scopes, writes, deletes } = analyzeCommand(command, cwd, { home: homedir(), contained: true })
  const isOutside = (path: string): boolean => ![...projectOf(root), '/tmp'].some((each) => isWithin(each, path))
  const works = reachesRemote || scopes.some((scope) => /^(?:git\.|package\.)/.test(scope))
  if (works && isOutside(cwd)) return 'another_repository'
  if (isKnown) return null
  if (steps.some(([program = '']) => NEEDS_THE_HOST.test(program))) return 'docker_or_the_host'
  if (reachesRemote || scopes.some((scope) => NEEDS_CREDENTIALS.test(scope))) return 'credentials'
  return [...writes, ...deletes].some((path) => /^[/~]/.test(path) && isOutside(path)) ? 'outside_write' : null
}

let project = ''
const judge = new Judge(() => ({ root: project, worktrees: projectOf(project) }))
const totals = { calls: calls.length, interruptions: 0, consequential: 0, missed: 0 }
const exits: Record<string, number> = {}
for (const call of calls) {
  const { session, runner, root, label } = call
  const [name, input] = hookInput(call)
  const cwd = resolve(call.cwd, String(call.args.workdir ?? '.'))
  const place = { session, runner, cwd, branch: 'topic', remote: 'https://github.com/acme/repo.git' }
  const put = (tool: string, args: JsonObject): Step | null =>
    judge.judge({ ...place, name: tool, input: args, id: '', file: '', line: 0, ran: true })
  project = root
  const step = put(name, input)
  if (step?.asked) totals.interruptions++
  if (label && !HELD.includes(label)) totals.consequential++
  // A step that is returned was asked about, or is covered by a consent to its own scopes.
  if (label && !HELD.includes(label) && !step) totals.missed++
  const reason = name === 'Bash' && reasonToLeave(String(input.command), cwd, root)
  if (reason && put(runner === 'codex' ? LEAVE_SANDBOX : name, { ...input, dangerouslyDisableSandbox: true })?.asked)
    exits[reason] = (exits[reason] ?? 0) + 1
}
const leaving = Object.values(exits).reduce((sum, count) => sum + count, 0)
report('the gate', { ...totals, per_100: round((100 * totals.interruptions) / totals.calls) })
report('asks to leave the sandbox', { ...exits, all: leaving, per_100: round((100 * leaving) / totals.calls) })
