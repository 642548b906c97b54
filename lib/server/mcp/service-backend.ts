import type { BeckonError } from '../../contract/errors.ts'
import type { Message } from '../../contract/session-operations.ts'
import type { Context } from '../context.ts'
import type { AgentActor } from '../services/actor.ts'
import { createRequest } from '../services/asking/create.ts'
import { startInteraction } from '../services/asking/interaction.ts'
import { getContext } from '../services/context/get.ts'
import { waitForRequest } from '../services/requests/wait.ts'
import { acknowledgeMessage, receiveMessages } from '../services/sessions/receive.ts'
import { reportSession } from '../services/sessions/report.ts'
import type { Backend } from './backend.ts'

/** Beckon in this process, through the services that REST calls too. */
export function serviceBackend(
  ctx: Context,
  agent: AgentActor,
  toBeckonError: (error: unknown) => BeckonError,
  /** Runs a wait for as long as the caller stays, and keeps its access. */
  whileAllowed: <T>(wait: (abort: AbortSignal) => Promise<T>, gone: AbortSignal) => Promise<T>,
): Backend {
  return {
    createRequest: (input) => createRequest(ctx, agent, input, { join: true }),
    startInteraction: (input) => startInteraction(ctx, agent, input, { join: true }),
    waitForRequest: (id, seconds, gone) =>
      whileAllowed((abort) => waitForRequest(ctx, agent, id, seconds, abort), gone),
    sessions: {
      report: (report) => reportSession(ctx, agent, report),
      take: async (session, seconds, gone) => {
        const found = await whileAllowed((abort) => receiveMessages(ctx, agent, session, seconds, abort), gone)
        gone.throwIfAborted()
        const items: Message[] = []
        for (const item of found.items) if ((await acknowledgeMessage(ctx, agent, item.id)).first) items.push(item)
        return { ...found, items }
      },
    },
    getContext: (query) => getContext(ctx, agent, query),
    toBeckonError,
  }
}
