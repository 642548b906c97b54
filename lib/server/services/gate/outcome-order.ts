import type { Context } from '../../context.ts'
import type { Call } from '../../db/prisma/client.ts'
import type { AgentTx } from '../transaction.ts'

// A runner reports a success in the background, so a later failure can overtake it. Both count in their calls' order.

const WAIT_MS = 1000

/** Holds a failure that would lengthen a run, while the step before it may yet end that run. */
export async function awaitEarlierOutcome(ctx: Context, agentId: string, callId: string): Promise<void> {
  const watch = ctx.bus.watch({ topic: 'call', id: agentId })
  const until = performance.now() + WAIT_MS
  try {
    while (performance.now() < until && !ctx.stopping.aborted) {
      const [earlier] = await ctx.sql<{ isOpen: boolean }>`
        SELECT e.outcome IS NULL AS "isOpen"
        FROM calls c JOIN sessions s ON s.id = c.session_id JOIN calls e ON e.session_id = c.session_id AND e.id < c.id
        WHERE c.agent_id = ${agentId} AND c.call_id = ${callId} AND s.failures > 0
          AND e.decision = 'allow' AND e.risk <> 'none'
        ORDER BY e.id DESC LIMIT 1`
      if (!earlier?.isOpen) return
      await watch.next(until - performance.now())
    }
  } finally {
    watch.close()
  }
}

/** How many later calls of the session have failed already. */
export const countFailuresSince = (tx: AgentTx, { id, sessionId }: Call): Promise<number> =>
  tx.db.call.count({ where: { sessionId, id: { gt: id }, outcome: 'failed' } })
