import { BeckonError } from '../../../contract/errors.ts'
import { stringifyJson } from '../../../contract/json.ts'
import { openAt, silenceApproves } from '../../../core/decisions/deadlines.ts'
import { decide } from '../../../core/decisions/decide.ts'
import { maskTokens } from '../../../core/proof/mask.ts'
import type { Context } from '../../context.ts'
import { SYSTEM } from '../actor.ts'
import { policyOf } from '../records/agent.ts'
import { type AgentState, loadAgentState } from '../records/agent-state.ts'
import {
  aboutRequest,
  approvalsOf,
  bodyOf,
  findingsOf,
  type RequestRow,
  SCOPED_KINDS,
  WITH_AGENT,
} from '../records/request.ts'
import { reroutePending } from '../requests/reroute.ts'
import { revisionOf } from '../requests/revision.ts'
import { settle, withdrawal } from '../requests/settle.ts'
import { type AgentTx, withAgentLock } from '../transaction.ts'
import { type Ask, classifyAsk, longestFor, recommendedFor } from './consent.ts'

const BATCH = 100

/** The columns of a waiting request that rest on the team's rules. */
function requirementsUnder(
  state: AgentState,
  row: RequestRow,
  ask: Ask,
): Pick<RequestRow, 'scopes' | 'risk' | 'approvalsRequired' | 'approveOnTimeout' | 'findings'> {
  const { scopes, risk, twoPerson, onceOnly, situation } = ask
  const findings = findingsOf(row)
  const recommended = recommendedFor(state, { kind: row.kind, body: bodyOf(row), findings }, ask)
  const verdict = situation && row.kind === 'call' ? decide({ ...situation, unreviewedSteps: 0 }) : null
  const why = verdict?.decision === 'ask' ? verdict.reason : findings.why
  return {
    scopes,
    risk,
    // A first approval may be of an edit, which alone is under the rule.
    approvalsRequired: twoPerson || approvalsOf(row).length > 0 ? 2 : 1,
    approveOnTimeout:
      row.approveOnTimeout &&
      situation !== null &&
      silenceApproves(row.kind, bodyOf(row), policyOf(state.agent), situation),
    findings: stringifyJson({
      ...findings,
      why,
      recommended,
      longest_grant_seconds: longestFor(state, bodyOf(row), ask),
      once_only: onceOnly ?? undefined,
    }),
  }
}

/** Brings one waiting request under the present rules, and says whether that changed it. */
async function follow(tx: AgentTx, state: AgentState, row: RequestRow): Promise<boolean> {
  const body = bodyOf(row)
  let ask: Ask
  try {
    ask = classifyAsk(state, body, body.action, findingsOf(row))
  } catch (error) {
    if (!(error instanceof BeckonError)) throw error
    return (await settle(tx, SYSTEM, row, withdrawal(SYSTEM, error.message))) !== null
  }
  const requirements = requirementsUnder(state, row, ask)
  if (revisionOf({ ...row, ...requirements }) === revisionOf(row)) {
    // A new cap changes what the card offers, and nothing of what is asked.
    if (longestFor(state, body, ask) === findingsOf(row).longest_grant_seconds) return false
    await tx.db.request.update({ where: { id: row.id }, data: { findings: requirements.findings } })
    tx.notify('request', row.id, row.agentId)
    return false
  }
  const added = requirements.scopes.filter((scope) => !row.scopes.includes(scope)).map(maskTokens)
  const searchText = [row.searchText, ...added].join('\n').toLowerCase()
  await tx.db.request.update({ where: { id: row.id }, data: { ...requirements, searchText } })
  tx.audit({
    type: 'request.updated',
    actor: SYSTEM,
    ...aboutRequest(row),
    scopes: requirements.scopes,
    data: {
      reason: 'rules',
      question: body.question,
      risk_level: requirements.risk,
      approvals_required: requirements.approvalsRequired,
    },
  })
  tx.notify('request', row.id, row.agentId)
  return true
}

/** Classifies waiting requests afresh, all or one, a few at a time so that no agent is held up for long. */
export async function followRules(ctx: Context, id?: string): Promise<void> {
  const waiting = await ctx.db.request.findMany({
    where: { id, kind: { in: SCOPED_KINDS }, ...openAt(ctx.now()) },
    select: { id: true, agentId: true },
  })
  for (const agentId of new Set(waiting.map((row) => row.agentId))) {
    const ids = waiting.filter((row) => row.agentId === agentId).map((row) => row.id)
    let changed = false
    while (ids.length > 0)
      await withAgentLock(ctx, agentId, async (tx) => {
        const where = { id: { in: ids.splice(0, BATCH) }, ...openAt(tx.now) }
        const states = new Map<string | null, AgentState>()
        for (const row of await tx.db.request.findMany({ where, include: WITH_AGENT })) {
          const name = row.sessionName
          const state = states.get(name) ?? (await loadAgentState(tx, agentId, name ?? undefined))
          states.set(name, state)
          changed = (await follow(tx, state, row)) || changed
        }
        if (changed && ids.length === 0) await reroutePending(tx, agentId)
      })
  }
}
