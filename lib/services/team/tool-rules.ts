import type { Page, Risk } from '../../contract/common.ts'
import { notFound } from '../../contract/errors.ts'
import type { NewToolRule, ToolRule } from '../../contract/team.ts'
import type { Context } from '../../platform/context.ts'
import { newId } from '../../platform/ids.ts'
import type { ToolRule as ToolRuleRow } from '../../platform/prisma/client.ts'
import { readScopes } from '../../rules/grant-terms.ts'
import { type PersonActor, requireAdmin } from '../actor.ts'
import { newestFirst, type PageQuery, toPage } from '../paging.ts'
import { type Tx, transact } from '../transaction.ts'

export const presentToolRule = (row: ToolRuleRow): ToolRule => ({
  id: row.id,
  tool: row.tool,
  required_authority: row.requiredAuthority,
  risk_level: row.riskLevel as Risk | null,
  forbid: row.forbid,
  approvals: row.approvals === 2 ? 2 : 1,
  created_at: row.createdAt.toISOString(),
})

function columns({
  tool,
  required_authority,
  risk_level,
  forbid,
  approvals,
}: NewToolRule): Omit<ToolRuleRow, 'id' | 'teamId' | 'createdAt'> {
  // Each scope must be one once an argument has filled its resource.
  const filled = required_authority.map((scope) => scope.replace(/(?<=:.*)\{[^{}]+\}/g, 'x'))
  readScopes(filled, null, 'required_authority')
  return { tool: tool.trim(), requiredAuthority: required_authority, riskLevel: risk_level, forbid, approvals }
}

function change(
  ctx: Context,
  actor: PersonActor,
  type: 'rule.created' | 'rule.updated' | 'rule.deleted',
  write: (tx: Tx) => Promise<ToolRuleRow>,
): Promise<ToolRule> {
  requireAdmin(actor, 'change tool rules')
  return transact(ctx, async (tx) => {
    const rule = presentToolRule(await write(tx))
    tx.audit({ type, actor, scopes: rule.required_authority, data: rule })
    return rule
  })
}

export async function listToolRules(ctx: Context, query: PageQuery): Promise<Page<ToolRule>> {
  const { after, page } = newestFirst(query)
  return toPage(await ctx.db.toolRule.findMany({ where: after, ...page }), query.limit, presentToolRule)
}

export function createToolRule(ctx: Context, actor: PersonActor, rule: NewToolRule): Promise<ToolRule> {
  return change(ctx, actor, 'rule.created', (tx) =>
    tx.db.toolRule.create({ data: { id: newId('rul'), createdAt: tx.now, ...columns(rule) } }),
  )
}

export function replaceToolRule(ctx: Context, actor: PersonActor, id: string, rule: NewToolRule): Promise<ToolRule> {
  return change(ctx, actor, 'rule.updated', async (tx) => {
    const [row] = await tx.db.toolRule.updateManyAndReturn({ where: { id }, data: columns(rule) })
    if (!row) throw notFound('tool rule', id)
    return row
  })
}

export function deleteToolRule(ctx: Context, actor: PersonActor, id: string): Promise<ToolRule> {
  return change(ctx, actor, 'rule.deleted', async (tx) => {
    const row = await tx.db.toolRule.findUnique({ where: { id } })
    if (!row || (await tx.db.toolRule.deleteMany({ where: { id } })).count === 0) throw notFound('tool rule', id)
    return row
  })
}
