import { type AgentWithKey, DEFAULT_POLICY, type NewAgent } from '../../../contract/agents.ts'
import { type Controls, changeControls, requireMaySetPolicy } from '../../../core/decisions/agent-change.ts'
import type { Context } from '../../context.ts'
import { newId } from '../../ids.ts'
import { AGENT_KEY_PREFIX, newSecret, type Secret } from '../../secrets.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { agentSnapshot } from '../records/agent.ts'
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
  const { policy = {} } = input
  const standing = owner.role === 'admin' ? 'admin' : 'owner'
  requireMaySetPolicy(DEFAULT_POLICY, policy, standing)
  const agent = await tx.db.agent.create({
    data: {
      id: newId('agt'),
      name: input.name.trim(),
      ownerId: owner.id,
      keyHash: key?.hash,
      keyHint: key?.hint,
      ...changeControls(DEFAULT_CONTROLS, input, standing),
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
