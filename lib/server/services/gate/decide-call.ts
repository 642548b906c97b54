import type { Decision, GateCall } from '../../../contract/gate.ts'
import { parseJson, stringifyJson } from '../../../contract/json.ts'
import { isOpen } from '../../../core/decisions/deadlines.ts'
import { decide, type Situation, type Verdict, verdict } from '../../../core/decisions/decide.ts'
import { actionDigest } from '../../../core/proof/digest.ts'
import type { Session } from '../../db/prisma/client.ts'
import type { AgentActor } from '../actor.ts'
import { expire } from '../asking/expire.ts'
import { applyLevelEvent } from '../levels/apply.ts'
import { type AgentState, callEvent, loadAgentState, situationOf } from '../records/agent-state.ts'
import { type RequestRow, storedResult, WITH_AGENT } from '../records/request.ts'
import { isLive, levelOf, UNNAMED } from '../records/session.ts'
import { findStopped, openSession, STOPPED, touchSession } from '../sessions/open.ts'
import { resumeWork } from '../sessions/turns.ts'
import type { AgentTx } from '../transaction.ts'
import { awaitedSummary, closeOvertaken, collectStep, raiseCall } from './effects.ts'
import {
  type AwaitedRequest,
  declaredBy,
  findJoinable,
  holdsApproval,
  type KnownCall,
  loadKnownCall,
  refusalBy,
  SESSION_ENDED,
  unlessOutdated,
  withdrawnAllow,
} from './known-call.ts'
import { recordCall } from './record.ts'
import { decisionColumns, toDecision } from './reply.ts'

/** A summary that ran out of time changes the level, so this gives the agent's state afterwards. */
async function expireOverdueSummaries(
  tx: AgentTx,
  state: AgentState,
  session: string | undefined,
): Promise<AgentState> {
  const { id: agentId, level } = state.agent
  if (level !== 'summary') return state
  const where = { agentId, kind: 'summary', settledAt: null, expiresAt: { lte: tx.now } } as const
  const overdue = await tx.db.request.findMany({ where, include: WITH_AGENT })
  for (const summary of overdue) await expire(tx, summary)
  return overdue.length > 0 ? loadAgentState(tx, agentId, session) : state
}

/** The call as it has to be judged: as it was first declared, and with a person's edit in place of its arguments. */
function effectiveCall(
  sent: GateCall,
  known: KnownCall | null,
  request: AwaitedRequest | null,
): { call: GateCall; editedArgs: string | null } {
  const result = request && storedResult(request)
  const editedArgs = result?.edited ? stringifyJson(result.args) : (known?.editedArgs ?? null)
  const declared = known && declaredBy(parseJson(known.declared))
  const args = editedArgs === null ? sent.args : parseJson(editedArgs)
  return { call: { ...sent, ...declared, args }, editedArgs }
}

function reachVerdict(session: Session, request: AwaitedRequest | null, situation: Situation, now: Date): Verdict {
  if (!isLive(session, now)) return session.stopped ? { ...SESSION_ENDED, reason: STOPPED } : SESSION_ENDED
  const refusal = request && refusalBy(request, now)
  // A rule that forbids the call also withdraws its request, and is the better reason.
  if (refusal) return refusal.rule === 'cancelled' && situation.call.forbiddenBy ? decide(situation) : refusal
  // A call that is already before a person is not held up by steps collected since.
  const reached = decide(request?.kind === 'call' ? { ...situation, unreviewedSteps: 0 } : situation)
  if (reached.decision === 'ask' && request && holdsApproval(request, now))
    return verdict('deny', 'narrowed', `What was approved does not cover this call. ${reached.reason}`)
  return reached
}

/** Decides a call, and writes all that follows from it. `awaited` is the request that a pending call waits for. */
export async function decideCall(
  tx: AgentTx,
  actor: AgentActor,
  loaded: AgentState,
  sent: GateCall,
  isKnown: boolean,
): Promise<{ decision: Decision; awaited?: RequestRow | null }> {
  const found = await expireOverdueSummaries(tx, loaded, sent.session)
  const known = isKnown ? await loadKnownCall(tx, actor.id, sent) : null
  if (known && known.decision !== 'pending') return { decision: await repeatDecision(tx, actor, found, known, sent) }

  const session = await sessionOfCall(tx, actor, found, sent, known)
  const earlier = known ? known.request : sent.join ? await findJoinable(tx, session.id, sent) : null
  const request = earlier && (await unlessOutdated(tx, earlier, sent))
  const { call, editedArgs } = effectiveCall(sent, known, request)
  const state = { ...found, session }
  const situation = situationOf(state, call)
  // Triggers see a call once, and tighten in time for it. They see it again if an edit brings in a sensitive path.
  const isNew = !known && !request
  const editIsSensitive =
    editedArgs !== null && situation.sensitivePath !== null && situationOf(state, sent).sensitivePath === null
  if (!situation.paused && (isNew || editIsSensitive)) {
    Object.assign(state, await applyLevelEvent(tx, state.agent, session, callEvent(situation)))
    situation.level = levelOf(state.agent, state.session)
  }
  const reached = reachVerdict(session, request, situation, tx.now)

  const stillOpen = request?.kind === 'call' && isOpen(request, tx.now) ? request : null
  let awaited: RequestRow | null = null
  if (reached.decision === 'review') awaited = await awaitedSummary(tx, session, reached.reason)
  else if (reached.decision === 'ask')
    awaited = stillOpen ?? (await raiseCall(tx, actor, state, { call, situation, verdict: reached }))
  else if (stillOpen) await closeOvertaken(tx, stillOpen, call, reached)

  const columns = {
    editedArgs,
    comment: (request && storedResult(request)?.comment) ?? known?.comment ?? null,
    requestId: (awaited ?? request)?.id ?? null,
    ...decisionColumns(situation, reached),
  }
  const unchanged = known && columns.decision === 'pending' && columns.requestId === known.requestId
  if (!unchanged) recordCall(tx, actor, { session, sent, call, situation, verdict: reached, columns })
  if (reached.collect) await collectStep(tx, session)
  // This retry has heard the denial, so close the identical calls before it. Else the next retry would join it too.
  if (sent.join && request?.status === 'denied') {
    const twins = { requestId: request.id, actionDigest: actionDigest(sent), decision: 'pending' } as const
    await tx.db.call.updateMany({ where: twins, data: columns })
  }
  const decision = toDecision(tx.ctx, columns, { args: sent.args, level: situation.level, grantIds: reached.grantIds })
  return { decision, awaited }
}

async function sessionOfCall(
  tx: AgentTx,
  actor: AgentActor,
  { agent, session: found }: AgentState,
  sent: GateCall,
  known: KnownCall | null,
): Promise<Session> {
  if (known) return isLive(known.session, tx.now) ? touchSession(tx, known.session) : known.session
  const use = { agent, name: sent.session ?? UNNAMED, cwd: sent.root ?? sent.cwd, found }
  const stopped = found ? null : await findStopped(tx, agent.id, use.name)
  return stopped ?? resumeWork(tx, await openSession(tx, actor, use))
}

/** The current decision on a call that was already allowed or denied. A denial is final. */
async function repeatDecision(
  tx: AgentTx,
  actor: AgentActor,
  state: AgentState,
  known: KnownCall,
  sent: GateCall,
): Promise<Decision> {
  const level = levelOf(state.agent, known.session)
  const withdrawn = known.decision === 'allow' ? withdrawnAllow(state, known, tx.now) : null
  if (!withdrawn)
    return toDecision(tx.ctx, known, { args: sent.args, level, grantIds: known.uses.map((use) => use.grantId) })
  const { rule, reason } = withdrawn
  if (!known.withdrawnReason) {
    await tx.db.call.update({ where: { id: known.id }, data: { withdrawnReason: reason } })
    const { callId, tool, summary, actionDigest, risk, scopes, requestId } = known
    tx.audit({
      type: 'call.decided',
      ...{ actor, agentId: actor.id, session: known.session.name, requestId, scopes, decision: 'deny' },
      data: {
        call_id: callId,
        tool,
        summary,
        action_digest: actionDigest,
        risk_level: risk,
        level,
        rule,
        reason,
        grant_ids: [],
      },
    })
    tx.notify('call', null, actor.id)
  }
  return toDecision(tx.ctx, { ...known, decision: 'deny', rule, reason }, { args: sent.args, level, grantIds: [] })
}
