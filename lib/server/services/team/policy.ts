import type { BodyOf, Output } from '../../../contract/operation.ts'
import type * as operations from '../../../contract/policy.ts'
import type { PolicyChange, TeamPolicy } from '../../../contract/policy.ts'
import type { NewToolRule } from '../../../contract/team.ts'
import { changePolicy, describeChanges, ruleKey } from '../../../core/policy/changes.ts'
import type { Context } from '../../context.ts'
import type { ToolRule as ToolRuleRow } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import { type PersonActor, requireAdmin } from '../actor.ts'
import { followRules } from '../asking/follow.ts'
import { requireExpected } from '../expected.ts'
import { requirePasskey } from '../passkeys/require.ts'
import { loadTeam, teamPolicyOf } from '../records/team-policy.ts'
import { presentToolRule, ruleColumns, ruleOf } from '../records/tool-rule.ts'
import { lockAllAgents, type Tx, transact } from '../transaction.ts'
import { describeExcess, findExcess, trimExcess } from './caps.ts'
import { replayCalls } from './replay.ts'
import { lockTeam, presentTeam } from './settings.ts'
import { recordRule } from './tool-rules.ts'

export const getPolicy = async (ctx: Context): Promise<TeamPolicy> => teamPolicyOf(await loadTeam(ctx.db))

/** A rule that stays as it was keeps its id, which the trail's decisions name. */
async function replaceRules(tx: Tx, actor: PersonActor, stored: ToolRuleRow[], rules: NewToolRule[]): Promise<void> {
  const unclaimed = new Map<string, ToolRuleRow[]>()
  for (const row of stored) unclaimed.set(ruleKey(ruleOf(row)), [...(unclaimed.get(ruleKey(ruleOf(row))) ?? []), row])
  for (const [position, rule] of rules.entries()) {
    const same = unclaimed.get(ruleKey(rule))?.shift()
    if (!same) {
      const data = { id: newId('rul'), createdAt: tx.now, position, ...ruleColumns(rule) }
      recordRule(tx, actor, 'rule.created', presentToolRule(await tx.db.toolRule.create({ data })))
    } else if (same.position !== position) await tx.db.toolRule.update({ where: { id: same.id }, data: { position } })
  }
  const removed = [...unclaimed.values()].flat()
  await tx.db.toolRule.deleteMany({ where: { id: { in: removed.map(({ id }) => id) } } })
  for (const row of removed) recordRule(tx, actor, 'rule.deleted', presentToolRule(row))
}

export async function applyPolicy(
  ctx: Context,
  actor: PersonActor,
  { expected, ...change }: BodyOf<typeof operations.applyPolicy>,
): Promise<Output<typeof operations.applyPolicy>> {
  requireAdmin(actor, 'change the team’s policy')
  const applied = await transact(ctx, async (unlocked) => {
    await lockTeam(unlocked)
    // A grant or a rise under way either commits first and is trimmed here, or waits and sees the new caps.
    const tx = await lockAllAgents(unlocked)
    const stored = await loadTeam(tx.db)
    const before = teamPolicyOf(stored)
    requireExpected(before, expected)
    const policy = changePolicy(before, change)
    const { two_person_scopes, trusted_servers, new_agents, caps } = policy
    await replaceRules(tx, actor, stored.toolRules, policy.tool_rules)
    const team = await tx.db.team.update({
      where: { id: 1 },
      data: { twoPersonScopes: two_person_scopes, trustedServers: trusted_servers, newAgentPolicy: new_agents, caps },
    })
    if (`${two_person_scopes}\n${trusted_servers}` !== `${before.two_person_scopes}\n${before.trusted_servers}`) {
      const data = { ...presentTeam(team), changes: { two_person_scopes, trusted_servers } }
      tx.audit({ type: 'team.updated', actor, data })
    }
    const changes = describeChanges(before, policy)
    if (changes.length > 0) await requirePasskey(tx, actor, 'change the team’s policy')
    if (changes.length > 0) tx.audit({ type: 'team.policy_applied', actor, data: { changes, new_agents, caps } })
    tx.notify('team', null)
    return { changes, trimmed: describeExcess(await trimExcess(tx, actor, policy)), policy }
  })
  await followRules(ctx)
  return applied
}

/** Checks a change as `applyPolicy` would, and says what it would come to. Nothing is written. */
export async function dryRunPolicy(
  ctx: Context,
  actor: PersonActor,
  change: PolicyChange,
  abort: AbortSignal,
): Promise<Output<typeof operations.dryRunPolicy>> {
  requireAdmin(actor, 'try a change of policy')
  const team = await loadTeam(ctx.db)
  const before = teamPolicyOf(team)
  const policy = changePolicy(before, change)
  const excess = await findExcess({ db: ctx.db, now: ctx.now() }, policy)
  return {
    changes: describeChanges(before, policy),
    trimmed: describeExcess(excess),
    ...(await replayCalls(ctx, team, policy, abort)),
  }
}
