import { DAY_MS, DAY_SECONDS } from '../../../contract/common.ts'
import { SUGGESTIONS, type Suggestion } from '../../../contract/insights.ts'
import { parseJson } from '../../../contract/json.ts'
import { canAct } from '../../../core/decisions/approvers.ts'
import { longestGrant } from '../../../core/decisions/caps.ts'
import { type Approved, proposeGrants } from '../../../core/decisions/suggest.ts'
import { matchWildcard } from '../../../core/scopes/glob.ts'
import type { Context } from '../../context.ts'
import type { PersonActor } from '../actor.ts'
import { activeAt } from '../records/grant.ts'
import { capRulesOf, loadTeam } from '../records/team-policy.ts'

type ApprovedRow = Approved & { tool: string }

/** How many of an agent's latest approved calls are weighed, so that a long history costs no more. */
const LATEST = 500

const daysAgo = (ctx: Context, days: number): Date => new Date(ctx.now().getTime() - days * DAY_MS)

/** Why the gate asked is in the audit trail: a call's own row keeps only the rule that decided last. */
async function findApproved(ctx: Context, agentId: string): Promise<ApprovedRow[]> {
  const rows = await ctx.sql<
    Omit<ApprovedRow, 'pushes' | 'recommended'> & Record<'pushes' | 'recommended', string | null>
  >`
    SELECT r.scopes, r.risk, r.findings::json ->> 'root' AS root,
      asked.data ->> 'level' AS level, asked.data ->> 'tool' AS tool,
      r.findings::json #>> '{facts,home}' AS home, r.findings::json ->> 'pushes' AS pushes,
      r.findings::json #>> '{recommended,scopes}' AS recommended, count(*)::int AS count,
      count(*) FILTER (WHERE r.created_at >= ${daysAgo(ctx, SUGGESTIONS.grantDays)})::int AS recent
    FROM (
      SELECT * FROM requests
      WHERE agent_id = ${agentId} AND kind = 'call' AND status = 'approved' AND erased_at IS NULL
        AND created_at >= ${daysAgo(ctx, SUGGESTIONS.historyDays)}
      ORDER BY created_at DESC LIMIT ${LATEST}
    ) r, LATERAL (
      SELECT body::json -> 'data' AS data FROM audit_events
      WHERE request_id = r.id AND type = 'call.decided' AND decision = 'pending' ORDER BY at, id LIMIT 1
    ) asked
    WHERE asked.data ->> 'rule' = 'no_grant'
      AND r.result::json #>> '{provenance,source}' = 'human' AND r.result::json ->> 'edited' = 'false'
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8`
  return rows.map((row) => ({
    ...row,
    pushes: row.pushes ? parseJson(row.pushes) : undefined,
    recommended: row.recommended ? parseJson(row.recommended) : undefined,
  }))
}

/** The text match is the condition of an index, and may also match within an action's arguments. */
function findRefused(ctx: Context, agentIds: string[]): Promise<{ agent_id: string; scope: string }[]> {
  return ctx.sql`
    SELECT DISTINCT agent_id, unnest(scopes) AS scope FROM requests
    WHERE created_at >= ${daysAgo(ctx, SUGGESTIONS.historyDays)} AND agent_id = ANY (${agentIds})
      AND (status = 'denied' OR (status = 'approved' AND result LIKE '%"edited":true%'))
      AND (status = 'denied' OR result::json ->> 'edited' = 'true')`
}

/** Standing grants that `actor` could give, those that would have saved most first. It grants nothing. */
export async function listSuggestions(ctx: Context, actor: PersonActor, agentId?: string): Promise<Suggestion[]> {
  const viewer = await ctx.db.person.findUniqueOrThrow({ where: { id: actor.id } })
  if (!canAct(viewer)) return []
  const agents = await ctx.db.agent.findMany({
    where: { id: agentId, keyHash: { not: null } },
    include: {
      owner: true,
      team: { include: { toolRules: { where: { OR: [{ forbid: true }, { approvals: 2 }] } } } },
      grants: { where: { ...activeAt(ctx.db, ctx.now()), lasts: 'standing', sessionId: null } },
    },
  })
  const rules = capRulesOf(await loadTeam(ctx.db))
  const secondsFor = ({ scopes }: { scopes: string[] }): number =>
    Math.min(SUGGESTIONS.grantDays * DAY_SECONDS, longestGrant(rules, { scopes }, viewer.role === 'admin'))
  const ids = agents.map(({ id }) => id)
  const refused = await findRefused(ctx, ids)
  const approved = new Map<string, ApprovedRow[]>()
  for (const id of ids) approved.set(id, await findApproved(ctx, id))
  const suggestions = agents.flatMap(({ id, name, level, owner, team, grants }) => {
    const isRuledOut = (tool: string): boolean => team.toolRules.some((rule) => matchWildcard(rule.tool, tool))
    return proposeGrants({
      approved: approved.get(id)?.filter((row) => !isRuledOut(row.tool)) ?? [],
      refused: refused.filter((row) => row.agent_id === id).map(({ scope }) => scope),
      level,
      ownerAuthority: canAct(owner) ? owner.authority : [],
      granted: grants.flatMap(({ scopes }) => scopes),
      twoPersonScopes: team.twoPersonScopes,
      viewerAuthority: viewer.authority,
    }).map((proposal) => ({ agent: { id, name }, ...proposal, ttl_seconds: secondsFor(proposal) }))
  })
  return suggestions.sort((a, b) => b.would_have_saved - a.would_have_saved).slice(0, SUGGESTIONS.most)
}
