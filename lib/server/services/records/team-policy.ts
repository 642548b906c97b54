import { DEFAULT_POLICY, type Policy } from '../../../contract/agents.ts'
import { type Caps, NO_CAPS, type TeamPolicy } from '../../../contract/policy.ts'
import type { CapRules } from '../../../core/decisions/caps.ts'
import type { Db } from '../../db/database.ts'
import type { Team, ToolRule } from '../../db/prisma/client.ts'
import { ruleOf } from './tool-rule.ts'

export type TeamWithRules = Team & { toolRules: ToolRule[] }

/** The rules are in the order of the file that was last applied, with later ones at the end. */
export const loadTeam = (db: Db): Promise<TeamWithRules> =>
  db.team.findFirstOrThrow({ include: { toolRules: { orderBy: [{ position: 'asc' }, { id: 'asc' }] } } })

export const capsOf = (team: Pick<Team, 'caps'>): Caps => ({ ...NO_CAPS, ...(team.caps as Partial<Caps>) })

export const capRulesOf = (team: TeamWithRules): CapRules => ({
  caps: capsOf(team),
  tool_rules: team.toolRules.map(ruleOf),
})

export const teamPolicyOf = (team: TeamWithRules): TeamPolicy => ({
  tool_rules: team.toolRules.map(ruleOf),
  two_person_scopes: team.twoPersonScopes,
  trusted_servers: team.trustedServers,
  new_agents: { ...DEFAULT_POLICY, ...(team.newAgentPolicy as Partial<Policy>) },
  caps: capsOf(team),
})
