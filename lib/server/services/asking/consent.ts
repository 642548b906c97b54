import { maxRisk, type Risk } from '../../../contract/common.ts'
import { BeckonError } from '../../../contract/errors.ts'
import type { GrantTerms } from '../../../contract/grants.ts'
import type { Action, Findings, NewRequest } from '../../../contract/requests.ts'
import { longestGrant } from '../../../core/decisions/caps.ts'
import { silenceApproves } from '../../../core/decisions/deadlines.ts'
import type { Situation } from '../../../core/decisions/decide.ts'
import { needsTwoPeople, readScopes, resolveTerms, STANDING_SECONDS } from '../../../core/decisions/grant-terms.ts'
import { needOf } from '../../../core/decisions/needs.ts'
import { narrowScopes, recommendGrant } from '../../../core/decisions/recommend.ts'
import { scopeRisk } from '../../../core/scopes/scopes.ts'
import type { AgentActor } from '../actor.ts'
import { applyLevelEvent } from '../levels/apply.ts'
import { policyOf } from '../records/agent.ts'
import { type AgentState, callOf, loadAgentState, situationOf } from '../records/agent-state.ts'
import type { RequestRow } from '../records/request.ts'
import { rootOf } from '../records/session.ts'
import { capRulesOf } from '../records/team-policy.ts'
import { type Draft, insertRequest, requireBelowPendingLimit } from '../requests/insert.ts'
import { openSession } from '../sessions/open.ts'
import type { AgentTx } from '../transaction.ts'

/** What an authority request asks for. */
export interface Ask {
  scopes: string[]
  risk: Risk
  twoPerson: boolean
  onceOnly: string | null
  /** What the gate knows of its action, if it has one. */
  situation: Situation | null
}

/** Classifies an authority request as the gate would. `action` may be an edit of its own. */
export function classifyAsk(
  state: AgentState,
  body: NewRequest,
  action: Action | undefined,
  findings: Findings | undefined,
): Ask {
  const root = rootOf(state.session, action?.cwd)
  const cwd = action?.cwd ?? root
  const declared = readScopes(body.scopes ?? [], cwd, 'scopes')
  // What a proposal would grant is part of what is asked, so that nothing rides along unseen.
  const proposed = readScopes(body.grant?.scopes ?? [], cwd, 'grant', 'scopes')
  const situation = action ? situationOf(state, callOf(body, action, findings)) : null
  if (situation?.call.forbiddenBy)
    throw new BeckonError('forbidden', `A tool rule forbids ${action?.tool}, so nobody can approve it.`)
  const named = [...(situation ? [] : declared), ...proposed]
  const scopes = [...new Set([...(situation?.call.needs.map(({ scope }) => scope) ?? []), ...named])].sort()
  const twoPerson = (situation?.twoPerson ?? false) || needsTwoPeople(named, state.agent.team.twoPersonScopes)
  return {
    scopes,
    risk: maxRisk(situation?.call.risk ?? 'none', ...named.map((scope) => scopeRisk(scope, root))),
    twoPerson,
    onceOnly: situation?.call.onceOnly ?? (twoPerson ? 'Two people must approve each use of this.' : null),
    situation,
  }
}

/** The grant to offer with a request. One that proposes its own terms, or has no session, gets none. */
export function recommendedFor(
  { agent, session }: AgentState,
  { kind, body, findings }: Pick<Draft, 'kind' | 'body' | 'findings'>,
  { scopes, onceOnly, situation }: Ask,
): GrantTerms | undefined {
  if (kind === 'confirmation' || body.session === undefined || body.grant || onceOnly) return undefined
  const root = rootOf(session, body.action?.cwd)
  const mayAdd = (scope: string): boolean => !needsTwoPeople([scope], agent.team.twoPersonScopes)
  if (situation) return recommendGrant(situation, root, { mayAdd, home: findings?.facts?.home }) ?? undefined
  const narrow = narrowScopes(
    scopes.map((scope) => needOf(scope, root)),
    { root, mayAdd },
  )
  return narrow ? { lasts: 'session', scopes: narrow } : undefined
}

/** The longest that any member can grant what is asked, where that is less than a card would offer. */
export function longestFor({ agent }: AgentState, body: NewRequest, { scopes, situation }: Ask): number | undefined {
  const longest = longestGrant(capRulesOf(agent.team), { scopes, needs: situation?.call.needs }, false)
  return longest < Math.max(STANDING_SECONDS, body.grant?.ttl_seconds ?? 0) ? longest : undefined
}

type Given = Pick<Draft, 'kind' | 'body' | 'people' | 'idempotencyKey' | 'findings'>

/** Stores an authority request, whether the agent sent it or the gate raised it. */
export async function insertAsk(tx: AgentTx, actor: AgentActor, state: AgentState, given: Given): Promise<RequestRow> {
  const { agent, session } = state
  const { body, kind } = given
  const ask = classifyAsk(state, body, body.action, given.findings)
  const root = rootOf(session, body.action?.cwd)
  // A proposal that nobody could accept is refused now, while the agent can still mend it.
  const occasion = { scopes: ask.scopes, hasAction: ask.situation !== null, hasSession: body.session !== undefined }
  const terms = body.grant && !ask.onceOnly ? body.grant : ({ lasts: 'once' } as const)
  resolveTerms(terms, { ...occasion, onceOnly: null, cwd: body.action?.cwd ?? root }, ...(body.grant ? ['grant'] : []))
  await requireBelowPendingLimit(tx, agent)
  const findings: Findings = {
    ...given.findings,
    once_only: ask.onceOnly ?? undefined,
    leaving: ask.situation?.call.leaving,
    pushes: ask.situation?.call.pushes,
    recommended: recommendedFor(state, given, ask),
    longest_grant_seconds: longestFor(state, body, ask),
    root: root ?? undefined,
  }
  const requirements = {
    scopes: ask.scopes,
    risk: ask.risk,
    approvalsRequired: ask.twoPerson ? 2 : 1,
    approveOnTimeout:
      ask.situation !== null && !body.grant?.scopes && silenceApproves(kind, body, policyOf(agent), ask.situation),
  }
  return insertRequest(tx, actor, { ...given, agent, session, findings, requirements })
}

/** An authority request that the agent sent itself. */
export async function raiseConsent(tx: AgentTx, actor: AgentActor, given: Given): Promise<RequestRow> {
  const { session: name, action, confidence } = given.body
  const state = await loadAgentState(tx, actor.id, name)
  const { agent } = state
  const session =
    name === undefined ? null : await openSession(tx, actor, { agent, name, cwd: action?.cwd, found: state.session })
  const after = await applyLevelEvent(tx, agent, session, { type: 'consent', confidence })
  return insertAsk(tx, actor, { ...state, ...after }, given)
}
