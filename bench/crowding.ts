import pLimit from 'p-limit'
import type { Team } from '../e2e/fixtures/team.ts'
import type { Decision } from '../lib/contract/gate.ts'
import type { BeckonRequest } from '../lib/contract/requests.ts'
import { gateCalls, QUESTION } from './beckon.ts'
import { call } from './http.ts'
import { median, round } from './measure.ts'
import type { Call } from './turns.ts'

const GRANTS = 5000
const ROUNDS = 5

const times = <T>(length: number, make: (index: number) => T): T[] => Array.from({ length }, (_, index) => make(index))

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** How long `heavy` takes, and the slowest of the calls that another agent makes meanwhile: medians of a few rounds. */
async function beside(other: Call, heavy: () => Promise<unknown>): Promise<object> {
  const own: number[] = []
  const slowest: number[] = []
  while (own.length < ROUNDS) {
    let isDone = false
    const running = timed(heavy).finally(() => {
      isDone = true
    })
    let worst = 0
    while (!isDone) worst = Math.max(worst, await timed(other))
    own.push(await running)
    slowest.push(worst)
  }
  return { ms: round(median(own)), slowest_other_ms: round(median(slowest)) }
}

/** What one agent's heaviest calls cost it, and what they cost another agent. */
export async function measureCrowding(team: Team): Promise<object> {
  const { admin, addAgent } = team
  const { url } = team.server
  const { id, key } = await addAgent({ policy: { calls_per_minute: 1_000_000 } })
  const limit = pLimit(4)
  const grant = (index: number): Promise<unknown> =>
    admin.post('/grants', { agent_id: id, scopes: [`filesystem.write:/data/${index}`], lasts: 'standing' })
  await Promise.all(times(GRANTS, (index) => limit(grant, index)))
  const other = (await gateCalls(team)).level
  for (const warm of times(200, () => other)) await warm()

  const gate = (command: string, expected: Decision['decision']) => async (): Promise<void> => {
    const body = { call_id: crypto.randomUUID(), session: 'bench', cwd: '/repo', tool: 'shell', args: { command } }
    const { decision } = await call<Decision>(url, key, '/gate', body)
    if (decision !== expected) throw new Error(`The gate said ${decision} to ${command.slice(0, 40)}.`)
  }
  const touch = (folder: string): string => `touch ${times(900, (index) => `${folder}/${index * 5}/a`).join(' ')}`
  const slowAnswer = async (): Promise<void> => {
    const schema = { type: 'string', pattern: '^(a+)+$' }
    const request = await call<BeckonRequest>(url, key, '/requests', { ...QUESTION, schema })
    const { status } = await admin.post(`/requests/${request.id}/answer`, { value: `${'a'.repeat(40)}!` })
    if (status !== 422) throw new Error(`An answer that cannot be checked got ${status}.`)
  }
  return {
    grants: GRANTS,
    other_alone_ms: round(await timed(other)),
    one_path: await beside(other, gate('touch /data/7/a', 'allow')),
    paths_900_allowed: await beside(other, gate(touch('/data'), 'allow')),
    paths_900_asked: await beside(other, gate(touch('/elsewhere'), 'pending')),
    cd_5000: await beside(other, gate(times(5000, () => 'cd a').join(' && '), 'pending')),
    slow_patterns_20: await beside(other, () => Promise.all(times(20, slowAnswer))),
  }
}
