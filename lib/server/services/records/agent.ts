import { DEFAULT_POLICY, type Policy } from '../../../contract/agents.ts'
import { notFound } from '../../../contract/errors.ts'
import type { NewEventData } from '../../../contract/events.ts'
import type { Agent } from '../../db/prisma/client.ts'
import { type JsonRow, type Sql, toModel } from '../../db/sql.ts'

export async function loadAgent(sql: Sql, id: string): Promise<Agent> {
  const [found] = await sql.prepared<{ row: JsonRow }>`SELECT to_json(a) AS row FROM agents a WHERE id = ${id}`
  if (!found) throw notFound('agent', id)
  return toModel('Agent', found.row)
}

export const policyOf = (agent: Pick<Agent, 'policy'>): Policy => ({
  ...DEFAULT_POLICY,
  ...(agent.policy as Partial<Policy>),
})

/** The agent as the audit trail records it. */
export const agentSnapshot = (agent: Agent): NewEventData<'agent.created'> => ({
  name: agent.name,
  owner_id: agent.ownerId,
  level: agent.level,
  max_level: agent.maxLevel,
  pinned: agent.pinned,
  paused: agent.paused,
  policy: policyOf(agent),
})
