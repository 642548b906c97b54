import { DAY_SECONDS, type Level } from '../../contract/common.ts'
import { SUGGESTIONS, type Suggestion } from '../../contract/insights.ts'
import type { Context } from '../../platform/context.ts'
import { matchWildcard } from '../../rules/glob.ts'
import { canAct } from '../../rules/mandates.ts'
import { type Approved, proposeGrants } from '../../rules/suggest.ts'
import type { PersonActor } from '../actor.ts'
import { activeAt } from '../grants/state.ts'

type ApprovedRow = Approved & { agent_id: string; tool: string }

const daysAgo = (ctx: Context, days: number): Date => new Date(ctx.now().getTime() - days * DAY_SECONDS * 1000)

/** Why the gate asked is in the audit trail: a call's own row keeps only the rule that decided last. */
function findApproved(ctx: Context, agentIds: string[]): Promise<ApprovedRow[]> {
  return ctx.db.$queryRaw`
    SELECT r.agent_id, r.scopes, r.risk, r.findings::json ->> 'root' AS root,
      asked.data ->> 'level' AS level, asked.data ->> 'tool' AS tool, count(*)::int AS count,
      count(*) FILTER (WHERE r.created_at >= ${daysAgo(ctx, SUGGESTIONS.grantDays)})::int AS recent
    FROM requests r, LATERAL (
      SELECT body::json -> 'data' AS data FROM audit_events
      WHERE request_id = r.id AND type = 'call.decided' AND decision = 'pending' ORDER BY at, id LIMIT 1
    ) asked
    WHERE r.created_at >= ${daysAgo(ctx, SUGGESTIONS.historyDays)} AND r.agent_id = ANY (${agentIds})
      AND r.kind = 'call' AND r.status = 'approved' AND asked.data ->> 'rule' = 'no_grant'
      AND r.result::json #>> '{provenance,source}' = 'human' AND r.result::json ->> 'edited' = 'false'
    GROUP BY 1, 2, 3, 4, 5, 6`
}

function findRefused(ctx: Context, agentIds: string[]): Promise<{ agent_id: string; scope: string }[]> {
  return ctx.db.$queryRaw`
    SELECT DISTINCT agent_id, unnest(scopes) AS scope FROM requests
    WHERE created_at >= ${daysAgo(ctx, SUGGESTIONS.historyDays)} AND agent_id = ANY (${agentIds})
      AND (status = 'denied' OR (status = 'approved' AND result::json ->> 'edited' = 'true'))`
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
  const ids = agents.map(({ id }) => id)
  const [approved, refused] = await Promise.all([findApproved(ctx, ids), findRefused(ctx, ids)])
  const suggestions = agents.flatMap(({ id, name, level, owner, team, grants }) => {
    const isRuledOut = (tool: string): boolean => team.toolRules.some((rule) => matchWildcard(rule.tool, tool))
    return proposeGrants({
      approved: approved.filter((row) => row.agent_id === id && !isRuledOut(row.tool)),
      refused: refused.filter((row) => row.agent_id === id).map(({ scope }) => scope),
      level: level as Level,
      ownerAuthority: canAct(owner) ? owner.authority : [],
      granted: grants.flatMap(({ scopes }) => scopes),
      twoPersonScopes: team.twoPersonScopes,
      viewerAuthority: viewer.authority,
    }).map((proposal) => ({ agent: { id, name }, ...proposal, ttl_seconds: SUGGESTIONS.grantDays * DAY_SECONDS }))
  })
  return suggestions.sort((a, b) => b.would_have_saved - a.would_have_saved).slice(0, SUGGESTIONS.most)
}
