import type { BodyOf } from '../../../contract/operation.ts'
import type { BeckonRequest, NewRequest } from '../../../contract/requests.ts'
import type * as operations from '../../../contract/session-operations.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import { PLAN_OPTIONS } from '../../../core/wording/session-words.ts'
import type { Context } from '../../context.ts'
import type { AgentActor } from '../actor.ts'
import { loadAgent } from '../records/agent.ts'
import { WITH_AGENT } from '../records/request.ts'
import { insertRequest, requireBelowPendingLimit } from '../requests/insert.ts'
import { presentRequest } from '../requests/present.ts'
import { withdrawRequests } from '../requests/settle.ts'
import { withAgentLock } from '../transaction.ts'
import { addEntry } from './entries.ts'
import { openSession } from './open.ts'
import { resumeWork } from './turns.ts'

/** A plan retells the task, so its text is kept with the session's words, and not in the request. */
export async function proposePlan(
  ctx: Context,
  actor: AgentActor,
  { session: name, plan, timeout_ms }: BodyOf<typeof operations.proposePlan>,
): Promise<BeckonRequest> {
  const text = maskSecrets(plan)
  const row = await withAgentLock(ctx, actor, async (tx) => {
    const agent = await loadAgent(tx.sql, actor.id)
    const session = await resumeWork(tx, await openSession(tx, actor, { agent, name }))
    const plans = { sessionId: session.id, kind: 'plan' } as const
    const pending = await tx.db.request.findFirst({ where: { ...plans, ...openAt(tx.now) }, include: WITH_AGENT })
    if (pending && (await tx.db.sessionEntry.count({ where: { requestId: pending.id, text } })) > 0) return pending
    await withdrawRequests(tx, actor, plans, 'It has a new plan.')
    await requireBelowPendingLimit(tx, agent)
    const question = 'Approve this plan?'
    const body: NewRequest = { dimension: 'information', question, options: PLAN_OPTIONS, session: name, timeout_ms }
    const card = await insertRequest(tx, actor, { kind: 'plan', body, agent, session })
    await addEntry(tx, session, { kind: 'plan', text, requestId: card.id })
    return card
  })
  return presentRequest(ctx, row, ctx.now())
}
