// The time that the installed hooks add to a call, before and after together, in a repository of 10,000 files.
// After `npm run build`, on a quiet machine: npx tsx bench/hook.ts [--rounds 30]
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpus } from 'node:os'
import { text } from 'node:stream/consumers'
import { parseArgs } from 'node:util'
import { cleanEnv } from '../e2e/fixtures/cli.ts'
import { DIALECTS, hookEvent, said, type Tool } from '../e2e/fixtures/hooks.ts'
import { Machine } from '../e2e/fixtures/machine.ts'
import { BuiltServer } from '../e2e/fixtures/server.ts'
import { startTeam } from '../e2e/fixtures/team.ts'
import { fillRepository } from './large-repository.ts'
import { median, report, round } from './measure.ts'

const SETTINGS = { 'claude-code': '.claude/settings.json', codex: '.codex/hooks.json', gemini: '.gemini/settings.json' }
type Runner = keyof typeof SETTINGS
const WARM_UP = 5
const { values } = parseArgs({ options: { rounds: { type: 'string', default: '30' } } })
const rounds = Number(values.rounds)
if (!(Number.isInteger(rounds) && rounds > 0)) throw new Error('--rounds must be a whole number above 0.')

const server = await BuiltServer.create()
const team = await startTeam(server)
const { root, user, beckon, read } = new Machine(team)
// Extra certificates slow every start of Node, which would flatter the ratios.
const env = cleanEnv({ HOME: user, CLAUDE_PROJECT_DIR: root, BECKON_HOOK_WAIT: '0', NODE_EXTRA_CA_CERTS: undefined })

async function timed(program: string, args: string[], input?: object): Promise<{ ms: number; stdout: string }> {
  const began = performance.now()
  const child = spawn(program, args, { cwd: root, env })
  child.stdin.end(input && JSON.stringify(input))
  const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'close')])
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} ended with ${code}.`)
  return { ms: performance.now() - began, stdout }
}

/** Runs the event's hook to its end. One that the runner does not wait for adds no time. */
async function fire(runner: Runner, event: Record<string, unknown>): Promise<{ ms: number; stdout: string }> {
  const [handler] = JSON.parse(read(SETTINGS[runner])).hooks[String(event.hook_event_name)][0].hooks
  const { ms, stdout } = await timed('/bin/sh', ['-c', handler.command], event)
  return { ms: handler.async ? 0 : ms, stdout }
}

async function timeCall(runner: Runner, tool: Tool): Promise<number> {
  const event = hookEvent(runner, runner, root, DIALECTS[runner].before, tool)
  const before = await fire(runner, event)
  // An unknown program passes unasked only if it is contained.
  const { decision, input } = said(runner, before.stdout)
  if (decision === 'deny') throw new Error(`The call was not allowed: ${before.stdout}`)
  const after = await fire(runner, { ...event, tool_input: { ...tool[1], ...input }, ...DIALECTS[runner].succeeded })
  return before.ms + after.ms
}

try {
  await fillRepository(root, env)
  const runners = Object.keys(SETTINGS) as Runner[]
  for (const runner of runners) {
    const { code, stdout, stderr } = await beckon(['connect', runner, '--yes', '--json'])
    if (code !== 0) throw new Error(stderr)
    const { agent_id } = JSON.parse(stdout)
    await team.admin.patch(`/agents/${agent_id}`, { policy: { calls_per_minute: 1_000_000 } })
    await fire(runner, hookEvent(runner, runner, root, DIALECTS[runner].start))
  }
  const file = `${root}/package-0/part-0/file-0.ts`
  const cases = runners.flatMap((runner) => {
    const { read, edit, shell } = DIALECTS[runner]
    const tools = { read: read(file), edit: edit(file, 'a', 'b'), shell: shell('./run-checks | tail') }
    return Object.entries(tools).map(([call, tool]) => ({ runner, call, tool, times: [] as number[] }))
  })
  const [nodes, statuses]: [number[], number[]] = [[], []]
  // Interleaved, so that a change in the machine's load falls on all alike.
  for (let at = 0; at < WARM_UP + rounds; at++)
    for (const { runner, tool, times } of cases) {
      nodes.push((await timed(process.execPath, ['-e', '0'])).ms)
      statuses.push((await timed('git', ['status'])).ms)
      times.push(await timeCall(runner, tool))
    }
  const [node, status] = [median(nodes), median(statuses)]
  const machine = { cpu: cpus()[0]?.model, cores: cpus().length, node: process.version }
  report('machine', { ...machine, node_ms: round(node), git_status_ms: round(status) })
  for (const { runner, call, times } of cases) {
    const ms = median(times.slice(WARM_UP))
    const beyond = call === 'shell' ? { beyond_two_git_status: round((ms - 2 * status) / node) } : {}
    report(`${runner}, ${call}`, { ms: round(ms), times_node: round(ms / node), ...beyond })
  }
} finally {
  await server.dispose()
}
