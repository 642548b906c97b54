import type { NewToolRule, ToolRule } from '../../../contract/team.ts'
import type { ToolRule as ToolRuleRow } from '../../db/prisma/client.ts'

type RuleColumns = Pick<ToolRuleRow, 'tool' | 'requiredAuthority' | 'riskLevel' | 'forbid' | 'approvals'>

export const ruleOf = (row: RuleColumns): NewToolRule => ({
  tool: row.tool,
  required_authority: row.requiredAuthority,
  risk_level: row.riskLevel,
  forbid: row.forbid,
  approvals: row.approvals === 2 ? 2 : 1,
})

export const ruleColumns = ({ tool, required_authority, risk_level, forbid, approvals }: NewToolRule): RuleColumns => ({
  tool,
  requiredAuthority: required_authority,
  riskLevel: risk_level,
  forbid,
  approvals,
})

export const presentToolRule = (row: ToolRuleRow): ToolRule => ({
  id: row.id,
  created_at: row.createdAt.toISOString(),
  ...ruleOf(row),
})
