import { BeckonError } from '../../../contract/errors.ts'
import type { BeckonRequest } from '../../../contract/requests.ts'
import type { Context } from '../../context.ts'
import { type AgentActor, type PersonActor, requireMember } from '../actor.ts'
import { closeSummary } from '../levels/summary.ts'
import { withdrawal } from '../requests/settle.ts'
import { decideRequest } from './decide.ts'
import type { Sender } from './sender.ts'

/** Saying no takes no authority: any member may. */
export async function denyRequest(
  ctx: Context,
  actor: PersonActor,
  id: string,
  comment?: string,
  sender?: Sender,
): Promise<BeckonRequest> {
  requireMember(actor)
  return decideRequest(ctx, actor, id, {
    decision: { deny: { comment } },
    sender,
    apply: async (tx, row, conclude) => {
      const settled = await conclude({ status: 'denied', source: 'human', by: actor, comment })
      if (row.kind === 'summary') await closeSummary(tx, actor, settled)
      return settled
    },
  })
}

export async function cancelRequest(ctx: Context, agent: AgentActor, id: string): Promise<BeckonRequest> {
  return decideRequest(ctx, agent, id, {
    decision: { cancel: true },
    check: ({ kind }) => {
      if (kind === 'summary' || kind === 'restore')
        throw new BeckonError(
          'forbidden',
          'Beckon raised this request about the agent, so only a person can settle it.',
        )
    },
    apply: (_tx, _row, conclude) => conclude(withdrawal(agent)),
  })
}
