import type { Decision, GateCall } from '../../../contract/gate.ts'
import { parseJson, stringifyJson } from '../../../contract/json.ts'
import { decide, type Facts, type Verdict, verdict } from '../../../core/decisions/decide.ts'
import { closesAt, isOpen } from '../../../core/decisions/silence.ts'
import { actionDigest } from '../../../core/proof/digest.ts'
import type { Session } from '../../db/prisma/client.ts'
import type { AgentActor } from '../actor.ts'
import { applyLevelEvent } from '../levels/apply.ts'
import { type RequestRow, storedResult } from '../records/request.ts'
import { isLive } from '../records/session.ts'
import { callEvent, factsFor, type Situation } from '../records/situation.ts'
import type { AgentTx } from '../transaction.ts'
import { type AwaitedRequest, declaredBy, holdsApproval, type KnownCall, refusalBy, SESSION_ENDED } from './earlier.ts'
import { awaitedSummary, closeOvertaken, collectStep, raiseCall } from './effects.ts'
import { recordCall } from './record.ts'
import { type Ruling, rulingOf, toDecision } from './reply.ts'

/** A call that is new, or still pending. */
export interface Case {
  situation: Situation & { session: Session }
  sent: GateCall
  known: KnownCall | null
  request: AwaitedRequest | null
}

export interface Judged {
  decision: Decision
  /** While pending: when its request closes. */
  until?: Date | undefined
}

/** The call as it has to be judged: as it was first declared, and with a person's edit in place of its arguments. */
function effectiveCall({ sent, known, request }: Case): { call: GateCall; editedArgs: string | null } {
  const result = request && storedResult(request)
  const editedArgs = result?.edited ? stringifyJson(result.args) : (known?.editedArgs ?? null)
  const declared = known && declaredBy(parseJson(known.declared))
  const args = editedArgs === null ? sent.args : parseJson(editedArgs)
  return { call: { ...sent, ...declared, args }, editedArgs }
}

/** The triggers saw the original arguments, and so not a sensitive path that an edit brings in. */
const editAddsSensitivePath = ({ situation, sent }: Case, edited: Facts): boolean =>
  edited.sensitivePath !== null && factsFor(situation, sent).sensitivePath === null

function reachVerdict({ situation, request }: Case, facts: Facts, now: Date): Verdict {
  if (!isLive(situation.session, now)) return SESSION_ENDED
  const refusal = request && refusalBy(request, now)
  // A rule that forbids the call also withdraws its request, and is the better reason.
  if (refusal) return refusal.rule === 'cancelled' && facts.call.forbiddenBy ? decide(facts) : refusal
  // A call that is already before a person is not held up by steps collected since.
  const reached = decide(request?.kind === 'call' ? { ...facts, unreviewedSteps: 0 } : facts)
  if (reached.decision === 'ask' && request && holdsApproval(request, now))
    return verdict('deny', 'narrowed', `What was approved does not cover this call. ${reached.reason}`)
  return reached
}

/** Decides a call, and writes all that follows from it. */
export async function judge(tx: AgentTx, actor: AgentActor, given: Case): Promise<Judged> {
  const { sent, known, request } = given
  const { call, editedArgs } = effectiveCall(given)
  let { situation } = given
  let facts = factsFor(situation, call)
  // Triggers see a call once, and tighten in time for that call.
  const isNew = !known && !request
  if (!facts.paused && (isNew || (editedArgs !== null && editAddsSensitivePath(given, facts)))) {
    situation = { ...situation, agent: await applyLevelEvent(tx, situation.agent, situation.session, callEvent(facts)) }
    facts = { ...facts, level: situation.agent.level }
  }
  const reached = reachVerdict(given, facts, tx.now)

  const stillOpen = request?.kind === 'call' && isOpen(request, tx.now) ? request : null
  let awaited: RequestRow | null = null
  if (reached.decision === 'review') awaited = await awaitedSummary(tx, situation.session, reached.reason)
  else if (reached.decision === 'ask')
    awaited = stillOpen ?? (await raiseCall(tx, actor, situation, { call, facts, verdict: reached }))
  else if (stillOpen) await closeOvertaken(tx, stillOpen, call, reached)

  const ruling: Ruling = {
    editedArgs,
    comment: (request && storedResult(request)?.comment) ?? known?.comment ?? null,
    requestId: (awaited ?? request)?.id ?? null,
    ...rulingOf(facts, reached),
  }
  const unchanged = known && ruling.decision === 'pending' && ruling.requestId === known.requestId
  const { session } = situation
  if (!unchanged) recordCall(tx, actor, { session, sent, call, facts, verdict: reached, ruling })
  if (reached.collect) await collectStep(tx, session)
  // Once a retry has heard the denial, the calls that it stood in for must not hand it to the next one.
  if (sent.join && request?.status === 'denied') {
    const twins = { requestId: request.id, actionDigest: actionDigest(sent), decision: 'pending' } as const
    await tx.db.call.updateMany({ where: twins, data: ruling })
  }
  const decision = toDecision(tx.ctx, ruling, { args: sent.args, level: facts.level, grantIds: reached.grantIds })
  return { decision, until: awaited ? closesAt(awaited) : undefined }
}
