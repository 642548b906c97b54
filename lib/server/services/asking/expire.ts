import { longestGrant } from '../../../core/decisions/caps.ts'
import { isOpen, LATE_DENIAL_MS, silenceApproves } from '../../../core/decisions/deadlines.ts'
import { ONCE_SECONDS } from '../../../core/decisions/grant-terms.ts'
import type { Context } from '../../context.ts'
import { SYSTEM } from '../actor.ts'
import { issueGrant, partiesOf } from '../grants/issue.ts'
import { closeSummary } from '../levels/summary.ts'
import { policyOf } from '../records/agent.ts'
import { callOf, loadAgentState, situationOf } from '../records/agent-state.ts'
import { bodyOf, findingsOf, type RequestRow, WITH_AGENT } from '../records/request.ts'
import { isLive } from '../records/session.ts'
import { capRulesOf } from '../records/team-policy.ts'
import { EXPIRY } from '../requests/result.ts'
import { settle } from '../requests/settle.ts'
import { type AgentTx, withAgentLock } from '../transaction.ts'

const BATCH = 25
/** Silence approves only if Beckon was awake across the deadline, so the job starts to run before it. */
const WAKE_EARLY_MS = 2000

/** Stores the expiry of an overdue request, which already reads as expired. */
export async function expire(tx: AgentTx, row: RequestRow): Promise<void> {
  const settled = await settle(tx, SYSTEM, row, EXPIRY)
  if (settled?.kind === 'summary') await closeSummary(tx, SYSTEM, settled)
}

/** Approves by silence, if all that allowed it at first still holds and this process saw the deadline pass. */
async function approveBySilence(tx: AgentTx, row: RequestRow): Promise<boolean> {
  const body = bodyOf(row)
  if (!body.action || !isOpen(row, tx.now) || !tx.ctx.silenceCheck.heardNothing(row, tx.now)) return false
  const state = await loadAgentState(tx, row.agentId, row.sessionName ?? undefined)
  const { agent, session } = state
  if (row.sessionName !== null && !(session?.id === row.sessionId && isLive(session, tx.now))) return false
  const situation = situationOf(state, callOf(body, body.action, findingsOf(row)))
  if (!silenceApproves(row.kind, body, policyOf(agent), situation)) return false

  const consent = { ...partiesOf(row), actionDigest: row.actionDigest, approvers: [], highRisk: false, shown: {} }
  const ttlSeconds = Math.min(ONCE_SECONDS, longestGrant(capRulesOf(agent.team), row, false))
  const limits = { lasts: 'once', scopes: row.scopes, ttlSeconds, maxUses: 1 } as const
  const { grant } = await issueGrant(tx, SYSTEM, consent, limits)
  await settle(tx, SYSTEM, row, {
    status: 'approved',
    source: 'timeout',
    by: null,
    args: body.action.args,
    grants: [grant],
  })
  return true
}

/** Settles every request whose deadline has passed, and returns when to look again. */
export async function settleOverdue(ctx: Context): Promise<Date | null> {
  const now = ctx.now()
  const OR = [{ approveOnTimeout: false }, { expiresAt: { lte: new Date(now.getTime() - LATE_DENIAL_MS) } }]
  const due = { settledAt: null, expiresAt: { lte: now }, OR }
  while (!ctx.stopping.aborted) {
    const next = await ctx.db.request.findFirst({
      where: due,
      orderBy: { expiresAt: 'asc' },
      select: { agentId: true },
    })
    ctx.silenceCheck.noteAwake(ctx.now())
    if (!next) break
    await withAgentLock(ctx, next.agentId, async (tx) => {
      for (const row of await tx.db.request.findMany({ where: { ...due, ...next }, include: WITH_AGENT, take: BATCH }))
        if (!(await approveBySilence(tx, row))) await expire(tx, row)
    })
  }
  const { _min } = await ctx.db.request.aggregate({ where: { settledAt: null }, _min: { expiresAt: true } })
  return _min.expiresAt && new Date(_min.expiresAt.getTime() - WAKE_EARLY_MS)
}
