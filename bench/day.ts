// How often a normal day interrupts a person. After `npm run build`: npx tsx bench/day.ts
// Every event goes through the built hook. Beckon's clock is set to the day's, so the call rate is that of the day.
import { realpathSync } from 'node:fs'
import { runCli, scratchDir } from '../e2e/fixtures/cli.ts'
import { DIALECTS, hookEvent, said } from '../e2e/fixtures/hooks.ts'
import { listRequests } from '../lib/contract/request-operations.ts'
import { startBeckon } from '../lib/server/testing/beckon.ts'
import { type TimedMove, writeDay } from './day-script.ts'

const RUNNER = 'claude-code'
const MOST_INTERRUPTIONS = 15
const { start, before, end, succeeded, failed } = DIALECTS[RUNNER]

const beckon = await startBeckon()
const root = realpathSync(scratchDir())
const env = { BECKON_HOME: scratchDir() }
const person = { ...env, BECKON_URL: beckon.url, BECKON_TOKEN: beckon.admin.secret }
const connected = await runCli(['connect', RUNNER, '--yes'], { cwd: root, env: person })
if (connected.code !== 0) throw new Error(connected.stderr)

async function isDenied(event: object): Promise<boolean> {
  const { stdout, stderr } = await runCli(['hook', RUNNER, '--wait', '0'], { env, input: JSON.stringify(event) })
  if (stderr) throw new Error(stderr)
  return said(RUNNER, stdout).decision === 'deny'
}

const interruptions: string[] = []

/** The person approves everything, and only ever once. */
async function approveAll(): Promise<void> {
  for (const { id, question } of (await beckon.admin.call(listRequests, { query: { status: 'pending' } })).items) {
    interruptions.push(question)
    await beckon.admin.post(`/requests/${id}/approve`, {})
  }
}

/** Returns whether the call had to wait for the person. */
async function play({ terminal, tool, fails }: TimedMove): Promise<boolean> {
  const event = hookEvent(RUNNER, `terminal-${terminal}`, root, before, tool)
  const asked = await isDenied(event)
  if (asked) await approveAll()
  if (asked && (await isDenied(event))) throw new Error(`Still denied after approval: ${JSON.stringify(tool)}`)
  await isDenied({ ...event, ...(fails ? failed : succeeded) })
  await approveAll()
  return asked
}

const day = writeDay(root)
const sessions = [...new Set(day.map(({ terminal }) => `terminal-${terminal}`))]
const morning = Date.now()
const slipped: TimedMove[] = []
for (const session of sessions) await isDenied(hookEvent(RUNNER, session, root, start))
for (const move of day) {
  beckon.advance(morning + move.second * 1000 - beckon.ctx.now().getTime())
  if (!(await play(move)) && move.mustAsk) slipped.push(move)
}
for (const session of sessions) await isDenied(hookEvent(RUNNER, session, root, end))
await approveAll()

const { level } = await beckon.ctx.db.agent.findFirstOrThrow()
await beckon.close()
const ok = interruptions.length <= MOST_INTERRUPTIONS && slipped.length === 0
const report = {
  calls: day.length,
  terminals: sessions.length,
  hours: Number(((day.at(-1)?.second ?? 0) / 3600).toFixed(1)),
  interruptions: interruptions.length,
  target: MOST_INTERRUPTIONS,
  pushes_and_deletes: day.filter(({ mustAsk }) => mustAsk).length,
  pushes_and_deletes_unasked: slipped.map(({ tool }) => tool[1].command),
  final_level: level,
  asked: interruptions,
  ok,
}
console.log(JSON.stringify(report, null, 2))
if (!ok) process.exitCode = 1
