import type { Decision, GateCall } from '../../../contract/gate.ts'
import { closesAt } from '../../../core/decisions/deadlines.ts'
import { readScopes } from '../../../core/decisions/grant-terms.ts'
import type { Context } from '../../context.ts'
import type { AgentActor } from '../actor.ts'
import { requireSameKey } from '../authenticate.ts'
import { loadAgentState } from '../records/agent-state.ts'
import { awaitRequest } from '../requests/awaited.ts'
import { timeLeft } from '../requests/wait.ts'
import { runCheck } from '../schema-checks.ts'
import { withAgentLock } from '../transaction.ts'
import { decideCall } from './decide-call.ts'
import { isKnownCall } from './known-call.ts'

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
  const left = timeLeft(ctx, seconds, abort)
  const { id } = actor
  const watch = ctx.bus.watch(
    ...(['agent', 'grant', 'session'] as const).map((topic) => ({ topic, id })),
    ...(['team', 'rule'] as const).map((topic) => ({ topic, id: null })),
  )
  try {
    let watchedId: string | undefined
    for (;;) {
      const { decision, awaited } = await withAgentLock(ctx, actor, async (tx) => {
        const [state, isKnown] = await Promise.all([
          loadAgentState(tx, id, call.session),
          isKnownCall(tx.sql, id, call.call_id),
        ])
        // Revoking a key ends its sessions, so a call that was waiting is denied, and is told why.
        const revokedWhileWaiting = watchedId !== undefined && state.agent.keyHash === null
        if (!revokedWhileWaiting) requireSameKey(actor, state.agent)
        return decideCall(tx, actor, state, call, isKnown)
      })
      if (!awaited) return decision
      if (left() === 0) {
        if (!abort?.aborted) await awaitRequest(ctx, awaited, watch, 0)
        return decision
      }
      if (awaited.id === watchedId) {
        await awaitRequest(
          ctx,
          awaited,
          watch,
          Math.min(left(), closesAt(awaited).getTime() - ctx.now().getTime()),
          abort,
        )
      } else {
        // Its request may have been settled before the watch began, so look once more before waiting.
        watch.add({ topic: 'request', id: awaited.id })
        watchedId = awaited.id
      }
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
