import { randomUUID } from 'node:crypto'
import type { Decision } from '../../contract/gate.ts'
import type { TestAgent } from './beckon.ts'

/** A shell call that was put to the gate. */
export interface TestCall extends Decision {
  call_id: string
  /** Sends the same call again, waiting up to `wait` seconds. */
  again(wait?: number): Promise<Decision>
  report(ok: boolean, error?: string): Promise<unknown>
}

/** Puts `command` to the gate from `/repo` in the session `run`, unless `fields` say otherwise. */
export async function gateShell(agent: TestAgent, command: string, fields: object = {}): Promise<TestCall> {
  const body = { call_id: randomUUID(), session: 'run', cwd: '/repo', tool: 'shell', args: { command }, ...fields }
  const again = async (wait = 0): Promise<Decision> => (await agent.post(`/gate?wait=${wait}`, body)).body
  const report = async (ok: boolean, error?: string): Promise<unknown> =>
    (await agent.post('/outcomes', { call_id: body.call_id, ok, error })).body
  return { ...(await again()), call_id: body.call_id, again, report }
}
