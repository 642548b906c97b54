import type { Team } from '../e2e/fixtures/team.ts'
import type { Decision } from '../lib/contract/gate.ts'
import type { BeckonRequest } from '../lib/contract/requests.ts'
import { call } from './http.ts'
import type { Call, Subject } from './turns.ts'

export const QUESTION = { dimension: 'information', question: 'Which region should staging use?' }

/** A trip is three HTTP calls: ask, wait and answer. The clients share `agents` keys between them. */
export async function beckonSubject({ server: { url }, admin, addAgent }: Team, agents: number): Promise<Subject> {
  const keys: string[] = []
  while (keys.length < agents) keys.push((await addAgent()).key)
  return {
    async ask(client) {
      const key = keys[client % agents] ?? ''
      const { id } = await call<BeckonRequest>(url, key, '/requests', QUESTION)
      const woken = call<BeckonRequest>(url, key, `/requests/${id}?wait=60`).then(({ result }) => ({
        resumed: result?.value,
        at: performance.now(),
      }))
      return { answer: (value) => call(url, admin.token, `/requests/${id}/answer`, { value }).then(() => woken) }
    },
    close: async () => {},
  }
}

/** Two allowed calls: one that the level lets through, and one that spends a grant. */
export async function gateCalls({ server: { url }, admin, addAgent }: Team): Promise<{ level: Call; grant: Call }> {
  const { id, key } = await addAgent({ policy: { calls_per_minute: 1_000_000 } })
  await admin.post('/grants', { agent_id: id, scopes: ['git.commit'], lasts: 'standing' })
  const allowed = (command: string) => async (): Promise<void> => {
    const body = { call_id: crypto.randomUUID(), session: 'bench', cwd: '/repo', tool: 'shell', args: { command } }
    const { decision } = await call<Decision>(url, key, '/gate', body)
    if (decision !== 'allow') throw new Error(`The gate said ${decision} to ${command}.`)
  }
  return { level: allowed('touch src/a.ts'), grant: allowed('git commit -m a') }
}
