import { notFound } from '../../../contract/errors.ts'
import type { Call } from '../../../contract/gate.ts'
import type { Remotes } from '../../../contract/grants.ts'
import type { Action, Findings, NewRequest } from '../../../contract/requests.ts'
import { classify } from '../../../core/classify/classify.ts'
import { canAct } from '../../../core/decisions/approvers.ts'
import type { LiveGrant, Situation } from '../../../core/decisions/decide.ts'
import { needsTwoPeople } from '../../../core/decisions/grant-terms.ts'
import type { LevelEvent } from '../../../core/decisions/levels.ts'
import { actionDigest, pushDigestOf } from '../../../core/proof/digest.ts'
import { findSensitivePath } from '../../../core/scopes/paths.ts'
import type { Agent, Person, Session, Team, ToolRule } from '../../db/prisma/client.ts'
import { type JsonRow, toModel } from '../../db/sql.ts'
import type { Tx } from '../transaction.ts'
import { policyOf } from './agent.ts'
import { levelOf, rootOf, UNNAMED } from './session.ts'
import { presentToolRule } from './tool-rule.ts'

/** A transaction, or the pool when nothing will be written. */
export type Reader = Pick<Tx, 'ctx' | 'db' | 'sql' | 'now'>

/** All that the gate knows of one agent in one session. */
export interface AgentState {
  ctx: Reader['ctx']
  agent: Agent & {
    owner: Pick<Person, 'role' | 'active' | 'authority'>
    team: Team & { toolRules: ToolRule[] }
    grants: (LiveGrant & { sessionId: string | null; expiresAtMs: number })[]
  }
  /** The unended session of that name, which may have gone idle. */
  session: Session | null
}

/** Bare values, since an agent may hold thousands of grants and every call reads them. */
type GrantColumns = [
  id: string,
  scopes: string[],
  lasts: LiveGrant['lasts'],
  maxUses: number | null,
  actionDigest: string | null,
  actionAdmitted: boolean,
  signatures: number,
  sessionId: string | null,
  expiresAtMs: number,
  pushDigest: string | null,
  remotes: Remotes | null,
  lacksPasskey: boolean,
]

interface Stored {
  agent: JsonRow
  owner: AgentState['agent']['owner']
  team: JsonRow
  rules: JsonRow[]
  grants: GrantColumns[]
  session: JsonRow | null
}

/** The grants are those that were live at `now`, for any session or for this one, the first to expire first. */
export async function loadAgentState(
  { ctx, sql, now }: Pick<Reader, 'ctx' | 'sql' | 'now'>,
  agentId: string,
  name: string = UNNAMED,
): Promise<AgentState> {
  const [found] = await sql.prepared<Stored>`
    SELECT to_json(a) AS agent, to_json(s) AS session,
      (SELECT json_build_object('role', role, 'active', active, 'authority', authority)
        FROM people WHERE id = a.owner_id) AS owner,
      (SELECT to_json(t) FROM team t WHERE id = a.team_id) AS team,
      (SELECT coalesce(json_agg(r ORDER BY id), '[]') FROM tool_rules r) AS rules,
      (SELECT coalesce(json_agg(json_build_array(id, scopes, lasts, max_uses, action_digest, action_admitted,
          jsonb_array_length(signers), session_id, (date_part('epoch', expires_at) * 1000)::bigint,
          push_digest, remotes, lacks_passkey)), '[]') FROM grants
        WHERE agent_id = a.id AND ended_at IS NULL AND expires_at > ${now}
          AND (session_id IS NULL OR session_id = s.id) AND (max_uses IS NULL OR use_count < max_uses)) AS grants
    FROM agents a LEFT JOIN sessions s ON s.agent_id = a.id AND s.name = ${name} AND s.ended_at IS NULL
    WHERE a.id = ${agentId}`
  if (!found) throw notFound('agent', agentId)
  const team = { toolRules: found.rules.map((rule) => toModel('ToolRule', rule)), ...toModel('Team', found.team) }
  const grants = found.grants
    .map(([id, scopes, lasts, maxUses, actionDigest, actionAdmitted, signatures, ...rest]) => {
      const [sessionId, expiresAtMs, pushDigest, remotes, lacksPasskey] = rest
      return {
        id,
        scopes,
        lasts,
        maxUses,
        actionDigest,
        actionAdmitted,
        signatures,
        sessionId,
        expiresAtMs,
        pushDigest,
        remotes,
        lacksPasskey,
      }
    })
    .sort((a, b) => a.expiresAtMs - b.expiresAtMs)
  const details = { owner: found.owner, team, grants }
  return {
    ctx,
    agent: Object.assign(toModel('Agent', found.agent), details),
    session: found.session && toModel('Session', found.session),
  }
}

export const pausedOf = (agent: AgentState['agent'], session: Session | null): Situation['paused'] =>
  agent.paused || agent.team.paused || (session?.paused === true && 'session')

/** Classifies `call`, and gathers what the decision on it rests on. */
export function situationOf({ ctx, agent, session }: AgentState, call: Call): Situation {
  const policy = policyOf(agent)
  const root = rootOf(session, call.cwd)
  // Without a `cwd` of its own, a call's relative paths start at the session's root.
  const classified = classify(
    { ...call, cwd: call.cwd ?? root ?? undefined },
    {
      root,
      rules: agent.team.toolRules.map(presentToolRule),
      protectedPaths: ctx.protectedPaths,
      trustedServers: agent.team.trustedServers,
      hasReadSecret: session?.hasReadSecret,
      beckonHosts: [new URL(ctx.publicUrl).host],
    },
  )
  const scopes = classified.needs.map(({ scope }) => scope)
  return {
    call: classified,
    digest: actionDigest(call),
    pushDigest: pushDigestOf(classified.pushes),
    confidence: call.confidence,
    sensitivePath: findSensitivePath(classified.paths, policy.sensitive_paths, root),
    twoPerson: classified.approvals === 2 || needsTwoPeople(scopes, agent.team.twoPersonScopes),
    paused: pausedOf(agent, session),
    level: levelOf(agent, session),
    policy,
    ownerAuthority: canAct(agent.owner) ? agent.owner.authority : [],
    grants: agent.grants.filter(({ sessionId }) => sessionId === null || sessionId === session?.id),
    unreviewedSteps: session?.unreviewedSteps ?? 0,
  }
}

/** The call that an authority request stands for. `action` is its own, or an edit of that. */
export const callOf = (body: NewRequest, action: Action, findings: Findings | undefined): Call => ({
  ...action,
  required_authority: body.scopes,
  risk_level: findings?.declared_risk,
  facts: findings?.facts,
  confidence: body.confidence,
})

export const callEvent = ({ call, sensitivePath, confidence }: Situation): LevelEvent => ({
  type: 'call',
  read: call.risk === 'none',
  sensitivePath,
  confidence,
})
