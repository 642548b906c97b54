import type { Decision, GateCall } from '../../../contract/gate.ts'
import { readScopes } from '../../../core/decisions/grant-terms.ts'
import type { Context } from '../../context.ts'
import type { AgentActor } from '../actor.ts'
import { expire } from '../asking/expire.ts'
import { requireSameKey } from '../authenticate.ts'
import { WITH_AGENT } from '../records/request.ts'
import { isLive, UNNAMED } from '../records/session.ts'
import { loadSituation, type Situation } from '../records/situation.ts'
import { patience } from '../requests/wait.ts'
import { runCheck } from '../schema-checks.ts'
import { openSession, touchSession } from '../sessions/open.ts'
import { type AgentTx, withAgentLock } from '../transaction.ts'
import { findJoinable, isKnownCall, type KnownCall, loadKnownCall, withdrawnAllow } from './earlier.ts'
import { type Judged, judge } from './judge.ts'
import { toDecision } from './reply.ts'

type Found = [situation: Situation, isKnown: boolean]

/** Decides a call, waiting up to `seconds` for a person. The same call sent again consumes nothing twice. */
export async function passGate(
  ctx: Context,
  actor: AgentActor,
  sent: GateCall,
  seconds: number,
  abort?: AbortSignal,
): Promise<Decision> {
  readScopes(sent.required_authority ?? [], sent.cwd, 'required_authority')
  const call = await withUsableSchema(actor.id, sent)
  const left = patience(ctx, seconds, abort)
  const { id } = actor
  const watch = ctx.bus.watch(
    ...(['agent', 'grant', 'session'] as const).map((topic) => ({ topic, id })),
    ...(['team', 'rule'] as const).map((topic) => ({ topic, id: null })),
  )
  try {
    for (let watched: string | null = null; ; ) {
      const { decision, until } = await withAgentLock(ctx, actor, async (tx) => {
        const found = await Promise.all([loadSituation(tx, id, call.session), isKnownCall(tx.sql, id, call.call_id)])
        // Revoking a key ends its sessions, so a call that was waiting is denied, and is told why.
        if (!watched || found[0].agent.keyHash !== null) requireSameKey(actor, found[0].agent)
        return evaluate(tx, actor, call, found)
      })
      if (!until || left() === 0) return decision
      if (decision.request_id === watched)
        await watch.next(Math.min(left(), until.getTime() - ctx.now().getTime()), abort)
      // Its request may have been settled before the watch began, so look once more before waiting.
      else watch.add({ topic: 'request', id: decision.request_id })
      watched = decision.request_id
      // A runner that has gone must not use up an approval that its retry will need.
      if (abort?.aborted || ctx.stopping.aborted) return decision
    }
  } finally {
    watch.close()
  }
}

/** The schema only shapes the edit form, so a broken one must not keep the call from being asked. */
async function withUsableSchema(agentId: string, call: GateCall): Promise<GateCall> {
  if (call.input_schema === undefined) return call
  const problems = await runCheck(agentId, 'schemaProblems', call.input_schema)
  return problems.length === 0 ? call : { ...call, input_schema: undefined }
}

/** The situation, after any summary that ran out of time has had its effect on the level. */
async function currentSituation(tx: AgentTx, situation: Situation, session: string | undefined): Promise<Situation> {
  const { id: agentId, level } = situation.agent
  if (level !== 'summary') return situation
  const where = { agentId, kind: 'summary', settledAt: null, expiresAt: { lte: tx.now } } as const
  const overdue = await tx.db.request.findMany({ where, include: WITH_AGENT })
  for (const summary of overdue) await expire(tx, summary)
  return overdue.length > 0 ? loadSituation(tx, agentId, session) : situation
}

async function evaluate(tx: AgentTx, actor: AgentActor, sent: GateCall, [read, isKnown]: Found): Promise<Judged> {
  const found = await currentSituation(tx, read, sent.session)
  const known = isKnown ? await loadKnownCall(tx, actor.id, sent) : null
  if (known && known.decision !== 'pending') return { decision: await repeat(tx, actor, found, known, sent) }
  if (known) {
    const session = isLive(known.session, tx.now) ? await touchSession(tx, known.session) : known.session
    return judge(tx, actor, { situation: { ...found, session }, sent, known, request: known.request })
  }
  const name = sent.session ?? UNNAMED
  const session = await openSession(tx, actor, {
    agent: found.agent,
    name,
    cwd: sent.root ?? sent.cwd,
    found: found.session,
  })
  const request = sent.join ? await findJoinable(tx, session.id, sent) : null
  return judge(tx, actor, { situation: { ...found, session }, sent, known: null, request })
}

/** The current decision on a call that was already allowed or denied. A denial is final. */
async function repeat(
  tx: AgentTx,
  actor: AgentActor,
  situation: Situation,
  known: KnownCall,
  sent: GateCall,
): Promise<Decision> {
  const { level } = situation.agent
  const withdrawn = known.decision === 'allow' ? withdrawnAllow(situation, known, tx.now) : null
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
