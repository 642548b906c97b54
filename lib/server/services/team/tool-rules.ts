import type { Page } from '../../../contract/common.ts'
import { notFound } from '../../../contract/errors.ts'
import type { Expected } from '../../../contract/expected.ts'
import type { NewToolRule, ToolRule } from '../../../contract/team.ts'
import { toolProblem } from '../../../core/classify/tool-names.ts'
import { readRule } from '../../../core/policy/changes.ts'
import type { Context } from '../../context.ts'
import type { ToolRule as ToolRuleRow } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import { type PersonActor, requireAdmin } from '../actor.ts'
import { followRules } from '../asking/follow.ts'
import { requireExpected } from '../expected.ts'
import { newestFirst, type PageQuery, toPage } from '../paging.ts'
import { requirePasskey } from '../passkeys/require.ts'
import { capRulesOf, loadTeam } from '../records/team-policy.ts'
import { presentToolRule, ruleColumns } from '../records/tool-rule.ts'
import { lockAllAgents, type Tx, transact } from '../transaction.ts'
import { trimExcess } from './caps.ts'
import { lockTeam } from './settings.ts'

type RuleEvent = 'rule.created' | 'rule.updated' | 'rule.deleted'

export function recordRule(tx: Tx, actor: PersonActor, type: RuleEvent, rule: ToolRule): void {
  tx.audit({ type, actor, scopes: rule.required_authority, data: rule })
  tx.notify('rule', rule.id)
}

async function change(
  ctx: Context,
  actor: PersonActor,
  type: RuleEvent,
  write: (tx: Tx) => Promise<ToolRuleRow>,
): Promise<ToolRule> {
  requireAdmin(actor, 'change tool rules')
  const changed = await transact(ctx, async (tx) => {
    await lockTeam(tx)
    const rule = presentToolRule(await write(tx))
    // Any other rule can lower a tool's risk, since it takes the place of what the tool declares.
    if (!(type === 'rule.created' && rule.forbid)) await requirePasskey(tx, actor, 'change tool rules')
    recordRule(tx, actor, type, rule)
    // A rule may have made a grant one of high risk.
    await trimExcess(await lockAllAgents(tx), actor, capRulesOf(await loadTeam(tx.db)))
    return rule
  })
  await followRules(ctx)
  return changed
}

export async function listToolRules(ctx: Context, query: PageQuery): Promise<Page<ToolRule>> {
  const { after, page } = newestFirst(query)
  return toPage(await ctx.db.toolRule.findMany({ where: after, ...page }), query.limit, (row) => ({
    ...presentToolRule(row),
    problem: toolProblem(row.tool),
  }))
}

export function createToolRule(ctx: Context, actor: PersonActor, rule: NewToolRule): Promise<ToolRule> {
  return change(ctx, actor, 'rule.created', (tx) =>
    tx.db.toolRule.create({ data: { id: newId('rul'), createdAt: tx.now, ...ruleColumns(readRule(rule)) } }),
  )
}

export function replaceToolRule(
  ctx: Context,
  actor: PersonActor,
  id: string,
  { expected, ...rule }: NewToolRule & { expected?: Expected },
): Promise<ToolRule> {
  return change(ctx, actor, 'rule.updated', async (tx) => {
    const row = await tx.db.toolRule.findUnique({ where: { id } })
    if (!row) throw notFound('tool rule', id)
    requireExpected(presentToolRule(row), expected)
    return tx.db.toolRule.update({ where: { id }, data: ruleColumns(readRule(rule)) })
  })
}

export function deleteToolRule(ctx: Context, actor: PersonActor, id: string): Promise<ToolRule> {
  return change(ctx, actor, 'rule.deleted', async (tx) => {
    const row = await tx.db.toolRule.findUnique({ where: { id } })
    if (!row || (await tx.db.toolRule.deleteMany({ where: { id } })).count === 0) throw notFound('tool rule', id)
    return row
  })
}
