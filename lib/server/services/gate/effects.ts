import type { GateCall } from '../../../contract/gate.ts'
import type { NewRequest } from '../../../contract/requests.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import { type Situation, SUMMARY_STEPS, type Verdict } from '../../../core/decisions/decide.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import { describeAction } from '../../../core/wording/action-words.ts'
import { isUndoable } from '../../../core/wording/card-words.ts'
import type { Session } from '../../db/prisma/client.ts'
import { type AgentActor, SYSTEM } from '../actor.ts'
import { insertAsk } from '../asking/consent.ts'
import { raiseSummary } from '../levels/summary.ts'
import type { AgentState } from '../records/agent-state.ts'
import { GRANT_DETAILS, presentGrant } from '../records/grant.ts'
import { type RequestRow, WITH_AGENT } from '../records/request.ts'
import { settle, withdrawal } from '../requests/settle.ts'
import type { AgentTx } from '../transaction.ts'

/** Raises the authority request for a call that is not covered. */
export function raiseCall(
  tx: AgentTx,
  actor: AgentActor,
  state: AgentState,
  { call, situation, verdict }: { call: GateCall; situation: Situation; verdict: Verdict },
): Promise<RequestRow> {
  const { tool, args, cwd, linked_paths, server, runner_tool, input_schema } = call
  const { context, confidence, candidates, session, timeout_ms } = call
  const high = situation.call.risk === 'high'
  const scopes = situation.call.needs.map(({ scope }) => scope)
  const isFinal = high && !isUndoable(scopes, call.facts?.undo)
  const body: NewRequest = {
    dimension: 'authority',
    // Masked before it is cut to a line: half of a credential would pass the trail's own masking.
    question: describeAction({ tool, args: maskSecrets(args) }),
    action: { tool, args, cwd, linked_paths, server, runner_tool, input_schema },
    scopes: call.required_authority,
    urgency: call.urgency ?? (high ? 'high' : 'medium'),
    reason: verdict.rule === 'low_confidence' ? 'low_confidence' : isFinal ? 'irreversible' : 'policy_boundary',
    ...{ context, confidence, candidates, session, timeout_ms },
  }
  const findings = { why: verdict.reason, declared_risk: call.risk_level, facts: call.facts }
  return insertAsk(tx, actor, state, { kind: 'call', body, findings })
}

/** The summary that a call has to wait for: the one that is open, else a new one. */
export async function awaitedSummary(tx: AgentTx, session: Session, why: string): Promise<RequestRow | null> {
  const where = { agentId: session.agentId, sessionId: session.id, kind: 'summary', ...openAt(tx.now) } as const
  return (await tx.db.request.findFirst({ where, include: WITH_AGENT })) ?? raiseSummary(tx, session, why)
}

export async function collectStep(tx: AgentTx, session: Session): Promise<void> {
  const counted = await tx.db.session.update({ where: { id: session.id }, data: { unreviewedSteps: { increment: 1 } } })
  if (counted.unreviewedSteps >= SUMMARY_STEPS)
    await awaitedSummary(tx, counted, `It has taken ${SUMMARY_STEPS} steps since the last review, and now waits.`)
}

/** Closes the request of a call that was decided some other way, so that nobody is asked for nothing. */
export async function closeOvertaken(
  tx: AgentTx,
  request: RequestRow,
  call: Pick<GateCall, 'args'>,
  verdict: Verdict,
): Promise<void> {
  const row = await tx.db.grant.findFirst({
    where: { id: { in: verdict.grantIds }, receiptId: { not: null } },
    include: GRANT_DETAILS,
    orderBy: { id: 'desc' },
  })
  if (!row?.receiptId) return void (await settle(tx, SYSTEM, request, withdrawal(SYSTEM, verdict.reason)))
  const grant = presentGrant(row, tx.now)
  const receipt = await tx.db.receipt.findUnique({ where: { id: row.receiptId }, select: { id: true, jws: true } })
  const by = grant.granted_by.at(-1)?.person ?? null
  await settle(tx, SYSTEM, request, {
    status: 'approved',
    source: 'human',
    by,
    args: call.args,
    grants: [grant],
    receipt,
  })
}
