import type { ToolRule } from '../../../contract/team.ts'
import type { ToolRule as ToolRuleRow } from '../../db/prisma/client.ts'

export const presentToolRule = (row: ToolRuleRow): ToolRule => ({
  id: row.id,
  tool: row.tool,
  required_authority: row.requiredAuthority,
  risk_level: row.riskLevel,
  forbid: row.forbid,
  approvals: row.approvals === 2 ? 2 : 1,
  created_at: row.createdAt.toISOString(),
})
