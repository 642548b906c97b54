import { DEFAULT_POLICY, type Policy } from '../../../contract/agents.ts'
import type { JsonObject } from '../../../contract/common.ts'
import { notFound } from '../../../contract/errors.ts'
import type { Controls } from '../../../core/decisions/agent-change.ts'
import type { Agent } from '../../db/prisma/client.ts'
import { type JsonRow, type Sql, toModel } from '../../db/sql.ts'

/** An agent's row, with its text columns narrowed to what they hold. */
export type AgentRow = Omit<Agent, keyof Controls> & Controls

export const asAgentRow = <T extends Agent>(row: T): T & AgentRow => row as T & AgentRow

export async function loadAgent(sql: Sql, id: string): Promise<AgentRow> {
  const [found] = await sql<{ row: JsonRow }>`SELECT to_json(a) AS row FROM agents a WHERE id = ${id}`
  if (!found) throw notFound('agent', id)
  return toModel(found.row)
}

export const policyOf = (agent: Pick<Agent, 'policy'>): Policy => ({
  ...DEFAULT_POLICY,
  ...(agent.policy as Partial<Policy>),
})

/** The agent as the audit trail records it. */
export const agentSnapshot = (agent: Agent): JsonObject => ({
  name: agent.name,
  owner_id: agent.ownerId,
  level: agent.level,
  max_level: agent.maxLevel,
  pinned: agent.pinned,
  paused: agent.paused,
  policy: policyOf(agent),
})
