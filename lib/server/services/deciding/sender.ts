import { setImmediate as nextTurn } from 'node:timers/promises'
import { BeckonError } from '../../../contract/errors.ts'
import { DECISION_MS } from '../../../contract/request-operations.ts'
import type { Context } from '../../context.ts'

/** Whoever waits to hear how a decision went. */
export interface Sender {
  /** When they will take it to have failed. */
  deadline?: Date | undefined
  gone?: AbortSignal
}

export class DecisionDropped extends BeckonError {
  constructor() {
    super('conflict', 'This decision reached Beckon too late, and was dropped. Look at the request, and decide again.')
  }
}

export const nextDeadline = (ctx: Context): { deadline: string } => ({
  deadline: new Date(ctx.now().getTime() + DECISION_MS).toISOString(),
})

/** Throws if the sender may already believe that the decision failed. Call it last before the commit. */
export async function requireAwaited(ctx: Context, { deadline, gone }: Sender = {}): Promise<void> {
  // Node takes up to three turns to report a connection that closed behind its request, and the embedded database gives it none.
  for (let turn = 0; gone && turn < 3; turn++) await nextTurn()
  if (gone?.aborted || (deadline && ctx.now() > deadline)) throw new DecisionDropped()
}
