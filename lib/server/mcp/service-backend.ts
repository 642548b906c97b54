import type { BeckonError } from '../../contract/errors.ts'
import type { Context } from '../context.ts'
import type { AgentActor } from '../services/actor.ts'
import { createRequest } from '../services/asking/create.ts'
import { startInteraction } from '../services/asking/interaction.ts'
import { getContext } from '../services/context/get.ts'
import { waitForRequest } from '../services/requests/wait.ts'
import type { Backend } from './backend.ts'

/** Beckon in this process, through the services that REST calls too. */
export function serviceBackend(
  ctx: Context,
  agent: AgentActor,
  toBeckonError: (error: unknown) => BeckonError,
): Backend {
  return {
    createRequest: (input) => createRequest(ctx, agent, input, { join: true }),
    startInteraction: (input) => startInteraction(ctx, agent, input, { join: true }),
    waitForRequest: (id, seconds, signal) => waitForRequest(ctx, agent, id, seconds, signal),
    getContext: (query) => getContext(ctx, agent, query),
    toBeckonError,
  }
}
