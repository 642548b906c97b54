import { isDeepStrictEqual } from 'node:util'
import { DAY_MS, stricterLevel } from '../../../contract/common.ts'
import { type CallOutcome, type Difference, DRY_RUN, type Replay, type TeamPolicy } from '../../../contract/policy.ts'
import { decide, type Verdict } from '../../../core/decisions/decide.ts'
import { rulesBeyond } from '../../../core/policy/changes.ts'
import { matchWildcard } from '../../../core/scopes/glob.ts'
import { isLoosened } from '../../../core/wording/policy-words.ts'
import type { Context } from '../../context.ts'
import type { Prisma } from '../../db/prisma/client.ts'
import { type AgentState, situationOf } from '../records/agent-state.ts'
import { remotesOfGrant, signersOf } from '../records/grant.ts'
import { type TeamWithRules, teamPolicyOf } from '../records/team-policy.ts'
import { ruleColumns } from '../records/tool-rule.ts'
import { cappedEnd } from './caps.ts'
import { type PastCall, pastCalls } from './past-calls.ts'

type PastAgent = Prisma.AgentGetPayload<{ include: { owner: true; grants: { include: { session: true } } } }>
type Judge = (past: PastCall, agent: PastAgent) => Pick<Verdict, 'reason'> & { outcome: CallOutcome }

/** Decides past calls as the gate would under `policy`, each with the level and the grants of its own moment. */
function judgeUnder(ctx: Context, stored: TeamWithRules, policy: TeamPolicy): Judge {
  const team = {
    ...stored,
    paused: false,
    twoPersonScopes: policy.two_person_scopes,
    trustedServers: policy.trusted_servers,
    toolRules: policy.tool_rules.map((rule, position) => ({
      ...{ id: `${position}`, teamId: stored.id, position, createdAt: ctx.now() },
      ...ruleColumns(rule),
    })),
  }
  const ends = new Map<string, Date>()
  function grantsAt({ at, session, grantIds, approved }: PastCall, agent: PastAgent): AgentState['agent']['grants'] {
    return agent.grants.flatMap((grant) => {
      // Whether a limited grant had a use left shows only in the call's having taken one.
      const held = grant.maxUses === null && grant.createdAt <= at && (grant.endedAt ?? grant.expiresAt) > at
      if (!(grantIds.includes(grant.id) || (held && (grant.sessionId ?? session.id) === session.id))) return []
      const end = ends.get(grant.id) ?? cappedEnd(policy, grant, grant.createdAt)
      ends.set(grant.id, end)
      const signatures = signersOf(grant).length
      const live = { signatures, actionAdmitted: !approved, remotes: remotesOfGrant(grant), expiresAtMs: end.getTime() }
      return end > at ? { ...grant, ...live, pushDigest: null } : []
    })
  }
  return (past, agent) => {
    const level = stricterLevel(past.level, policy.caps.max_level)
    const state = {
      ctx,
      agent: { ...agent, team, level, paused: false, grants: grantsAt(past, agent) },
      session: { ...past.session, level: null, paused: false, unreviewedSteps: 0 },
    }
    const situation = { ...situationOf(state, past.call), digest: past.digest }
    const { decision, reason } = decide(situation)
    const asked = situation.twoPerson ? 'ask_two' : 'ask'
    return { outcome: decision === 'allow' || decision === 'deny' ? decision : asked, reason }
  }
}

/** Whether a change can bear on a call at all. Reading a command is the cost of a replay, and a rule touches few. */
function bearsOn(before: TeamPolicy, after: TeamPolicy): (past: PastCall) => boolean {
  const general = ({ tool_rules, new_agents, ...rest }: TeamPolicy): object => rest
  if (!isDeepStrictEqual(general(before), general(after))) return () => true
  const rules = [
    ...rulesBeyond(before.tool_rules, after.tool_rules),
    ...rulesBeyond(after.tool_rules, before.tool_rules),
  ]
  return ({ call }) =>
    rules.some(({ tool }) => [call.tool, call.runner_tool ?? call.tool].some((name) => matchWildcard(tool, name)))
}

/** Compares the policy in force with `policy`, so that what has changed since a call was made does not show. */
export async function replayCalls(
  ctx: Context,
  team: TeamWithRules,
  policy: TeamPolicy,
  abort: AbortSignal,
): Promise<Replay> {
  const since = new Date(ctx.now().getTime() - DRY_RUN.days * DAY_MS)
  const current = teamPolicyOf(team)
  const [before, after] = [judgeUnder(ctx, team, current), judgeUnder(ctx, team, policy)]
  const matters = bearsOn(current, policy)
  const grants = { where: { expiresAt: { gt: since } }, include: { session: true } }
  const rows = await ctx.db.agent.findMany({ include: { owner: true, grants } })
  const agents = new Map(rows.map((agent) => [agent.id, agent]))
  const found = new Map<string, Difference>()
  let calls = 0
  let different = 0
  for await (const past of pastCalls(ctx, since, abort)) {
    const agent = agents.get(past.session.agentId)
    calls += 1
    if (!agent || !matters(past)) continue
    const [{ outcome: from }, { outcome: to, reason }] = [before(past, agent), after(past, agent)]
    if (from === to) continue
    different += 1
    const { summary, callId: call_id } = past
    const key = [agent.id, from, to, summary].join('\n')
    const count = (found.get(key)?.count ?? 0) + 1
    const { id, name } = agent
    found.set(key, { agent: { id, name }, summary, from, to, reason, count, call_id, at: past.at.toISOString() })
  }
  const differences = [...found.values()]
    .sort((a, b) => Number(isLoosened(b)) - Number(isLoosened(a)) || b.at.localeCompare(a.at))
    .slice(0, DRY_RUN.mostListed)
  return { calls, different, differences }
}
