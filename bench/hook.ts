// The whole process of `beckon hook` for an allowed call, against `node -e 0`.
// After `npm run build`, on a quiet machine: npx tsx bench/hook.ts [--rounds 100]
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { realpathSync } from 'node:fs'
import { cpus } from 'node:os'
import { text } from 'node:stream/consumers'
import { parseArgs } from 'node:util'
import { BECKON_BIN, cleanEnv, scratchDir } from '../e2e/fixtures/cli.ts'
import { DIALECTS, hookEvent, said } from '../e2e/fixtures/hooks.ts'
import { BuiltServer } from '../e2e/fixtures/server.ts'
import { startTeam } from '../e2e/fixtures/team.ts'
import { RUNNER_NAMES } from '../lib/runner/agents/names.ts'

const TARGET_RATIO = 2.5
const WARM_UP = 10
const { values } = parseArgs({ options: { rounds: { type: 'string', default: '100' } } })
const rounds = Number(values.rounds)
if (!(Number.isInteger(rounds) && rounds > 0)) throw new Error('--rounds must be a whole number above 0.')

const server = await BuiltServer.create()
const { admin, addAgent } = await startTeam(server)
const agent = await addAgent({ policy: { calls_per_minute: 1_000_000 } })
await admin.post('/grants', { agent_id: agent.id, scopes: ['shell.exec:npm'], lasts: 'standing' })
const env = cleanEnv({ BECKON_URL: server.url, BECKON_KEY: agent.key, BECKON_HOOK_WAIT: '0' })
const root = realpathSync(scratchDir())

async function timed(args: string[], event?: object): Promise<{ ms: number; stdout: string }> {
  const began = performance.now()
  const child = spawn(process.execPath, args, { env })
  child.stdin.end(event && JSON.stringify(event))
  const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'close')])
  if (code !== 0) throw new Error(`node ${args.join(' ')} ended with ${code}.`)
  return { ms: performance.now() - began, stdout }
}

const cases = RUNNER_NAMES.flatMap((runner) => {
  const { read, edit, shell } = DIALECTS[runner]
  const tools = { read: read(`${root}/a.ts`), edit: edit(`${root}/a.ts`, 'a', 'b'), shell: shell('npm test | tail') }
  return Object.entries(tools).map(([call, tool]) => ({ runner, call, tool, times: [] as number[] }))
})
const bare: number[] = []
// Interleaved, so that a change in the machine's load falls on all alike.
for (let round = 0; round < WARM_UP + rounds; round++)
  for (const { runner, tool, times } of cases) {
    const node = await timed(['-e', '0'])
    const hook = await timed(
      [BECKON_BIN, 'hook', runner],
      hookEvent(runner, runner, root, DIALECTS[runner].before, tool),
    )
    if (said(runner, hook.stdout).decision === 'deny') throw new Error(`The call was not allowed: ${hook.stdout}`)
    if (round < WARM_UP) continue
    bare.push(node.ms)
    times.push(hook.ms)
  }
await server.dispose()

const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN
const rounded = (value: number): number => Number(value.toFixed(2))
const results = cases.map(({ runner, call, times }) => ({
  runner,
  call,
  p50_ms: rounded(median(times)),
  ratio: rounded(median(times) / median(bare)),
}))
const worst = Math.max(...results.map(({ ratio }) => ratio))
const machine = { cpu: cpus()[0]?.model, cores: cpus().length, node: process.version }
const database = server.env.DATABASE_URL ? 'server' : 'embedded'
const figures = { rounds, node_p50_ms: rounded(median(bare)), results, worst_ratio: worst, target_ratio: TARGET_RATIO }
console.log(JSON.stringify({ machine, database, ...figures }, null, 2))
if (worst > TARGET_RATIO) process.exitCode = 1
