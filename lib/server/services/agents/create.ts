import { type AgentWithKey, DEFAULT_POLICY, type NewAgent, type Policy } from '../../../contract/agents.ts'
import { stricterLevel } from '../../../contract/common.ts'
import { type Controls, changeControls, requireMaySetPolicy } from '../../../core/decisions/agent-change.ts'
import { requireLevelWithinCap } from '../../../core/decisions/caps.ts'
import type { Context } from '../../context.ts'
import { newId } from '../../ids.ts'
import { AGENT_KEY_PREFIX, newSecret, type Secret } from '../../secrets.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { agentSnapshot } from '../records/agent.ts'
import { capsOf } from '../records/team-policy.ts'
import { type Tx, transact } from '../transaction.ts'
import { getAgent } from './read.ts'

const DEFAULT_CONTROLS: Controls = {
  level: 'semi_auto',
  maxLevel: 'auto',
  pinned: false,
  paused: false,
  adminLevel: null,
  adminMaxLevel: null,
  adminPaused: false,
}

export async function insertAgent(tx: Tx, owner: PersonActor, input: NewAgent, key: Secret | null): Promise<string> {
  requireMember(owner)
  // Shared until the commit, so that a change of caps either comes first or sees this agent.
  await tx.sql`SELECT 1 FROM team FOR SHARE`
  const team = await tx.db.team.findFirstOrThrow()
  const caps = capsOf(team)
  const usual = team.newAgentPolicy as Partial<Policy>
  const policy = { ...usual, ...input.policy }
  const standing = owner.role === 'admin' ? 'admin' : 'owner'
  requireMaySetPolicy({ ...DEFAULT_POLICY, ...usual }, policy, standing)
  requireLevelWithinCap(caps, 'level', input.level)
  const max_level = stricterLevel(input.max_level ?? caps.max_level, caps.max_level)
  const controls = changeControls(
    { ...DEFAULT_CONTROLS, maxLevel: caps.max_level },
    { ...input, max_level: input.max_level && max_level },
    standing,
  )
  const agent = await tx.db.agent.create({
    data: {
      id: newId('agt'),
      name: input.name.trim(),
      ownerId: owner.id,
      keyHash: key?.hash,
      keyHint: key?.hint,
      ...controls,
      // A starting level restricts nobody, whoever picks it. A cap does.
      adminLevel: null,
      policy,
      createdAt: tx.now,
    },
  })
  tx.audit({ type: 'agent.created', actor: owner, agentId: agent.id, data: agentSnapshot(agent) })
  tx.notify('agent', agent.id)
  return agent.id
}

export async function createAgent(ctx: Context, owner: PersonActor, input: NewAgent): Promise<AgentWithKey> {
  const key = newSecret(AGENT_KEY_PREFIX)
  const id = await transact(ctx, (tx) => insertAgent(tx, owner, input, key))
  return { ...(await getAgent(ctx, id)), key: key.text }
}
