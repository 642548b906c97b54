import { notFound } from '../../contract/errors.ts'
import type { Call } from '../../contract/gate.ts'
import type { Lasts } from '../../contract/grants.ts'
import type { Action, Findings, NewRequest } from '../../contract/requests.ts'
import type { Grant, Person, Session, Team, ToolRule } from '../../platform/prisma/client.ts'
import { actionDigest } from '../../proof/digest.ts'
import { classify } from '../../rules/classify.ts'
import type { Facts } from '../../rules/decide.ts'
import { needsTwoPeople } from '../../rules/grant-terms.ts'
import type { LevelEvent } from '../../rules/levels.ts'
import { canAct } from '../../rules/mandates.ts'
import { findSensitivePath } from '../../rules/paths.ts'
import { type AgentRow, asAgentRow, policyOf } from '../agents/state.ts'
import { hasUsesLeft, signersOf } from '../grants/state.ts'
import { rootOf, UNNAMED } from '../sessions/state.ts'
import { presentToolRule } from '../team/tool-rules.ts'
import type { Tx } from '../transaction.ts'

/** A transaction, or the plain client when nothing will be written. */
export type Reader = Pick<Tx, 'ctx' | 'db' | 'now'>

/** All that the gate knows of one agent in one session. */
export interface Situation {
  ctx: Reader['ctx']
  agent: AgentRow & {
    owner: Pick<Person, 'role' | 'active' | 'authority'>
    team: Team & { toolRules: ToolRule[] }
    grants: Grant[]
  }
  /** The unended session of that name, which may have gone idle. */
  session: Session | null
}

export async function loadSituation(
  { ctx, db, now }: Reader,
  agentId: string,
  name: string = UNNAMED,
): Promise<Situation> {
  const agent = await db.agent.findUnique({
    where: { id: agentId },
    include: {
      owner: { select: { role: true, active: true, authority: true } },
      team: { include: { toolRules: true } },
      sessions: { where: { name, endedAt: null } },
      grants: { where: { endedAt: null, expiresAt: { gt: now }, ...hasUsesLeft(db) }, orderBy: { expiresAt: 'asc' } },
    },
  })
  if (!agent) throw notFound('agent', agentId)
  return { ctx, agent: asAgentRow(agent), session: agent.sessions[0] ?? null }
}

/** Classifies `call`, and gathers what the decision on it rests on. */
export function factsFor({ ctx, agent, session }: Situation, call: Call): Facts {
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
      beckonHosts: [new URL(ctx.publicUrl).host],
    },
  )
  const scopes = classified.needs.map(({ scope }) => scope)
  return {
    call: classified,
    digest: actionDigest(call),
    confidence: call.confidence,
    sensitivePath: findSensitivePath(classified.paths, policy.sensitive_paths, root),
    twoPerson: classified.approvals === 2 || needsTwoPeople(scopes, agent.team.twoPersonScopes),
    paused: agent.paused || agent.team.paused,
    level: agent.level,
    policy,
    ownerAuthority: canAct(agent.owner) ? agent.owner.authority : [],
    grants: agent.grants
      .filter(({ sessionId }) => sessionId === null || sessionId === session?.id)
      .map((grant) => ({ ...grant, lasts: grant.lasts as Lasts, signatures: signersOf(grant).length })),
    unreviewedSteps: session?.unreviewedSteps ?? 0,
  }
}

/** The call that an authority request stands for. `action` is its own, or an edit of that. */
export const callOf = (body: NewRequest, action: Action, findings: Findings | undefined): Call => ({
  ...action,
  required_authority: body.scopes,
  risk_level: findings?.declared_risk,
  confidence: body.confidence,
})

export const callEvent = ({ call, sensitivePath, confidence }: Facts): LevelEvent => ({
  type: 'call',
  read: call.risk === 'none',
  sensitivePath,
  confidence,
})
