import * as operations from '../../../contract/agents.ts'
import { createAgent } from '../../services/agents/create.ts'
import { proveIdentity } from '../../services/agents/identity.ts'
import { getAgent, listAgents, listRises } from '../../services/agents/read.ts'
import {
  dismissRise,
  restoreSession,
  revokeAgentKey,
  rotateAgentKey,
  updateAgent,
} from '../../services/agents/update.ts'
import { type Route, route } from '../route.ts'

export const agentRoutes: Route[] = [
  route(operations.createAgent, ({ ctx, actor, body }) => createAgent(ctx, actor, body)),
  route(operations.proveIdentity, ({ ctx, query }) => proveIdentity(ctx, query.agent_id, query.nonce)),
  route(operations.listAgents, ({ ctx, query }) => listAgents(ctx, query)),
  route(operations.getAgent, ({ ctx, params }) => getAgent(ctx, params.id)),
  route(operations.updateAgent, ({ ctx, actor, params, body }) => updateAgent(ctx, actor, params.id, body)),
  route(operations.restoreSession, ({ ctx, actor, params, body }) =>
    restoreSession(ctx, actor, params.id, body.session),
  ),
  route(operations.listRises, ({ ctx, actor }) => listRises(ctx, actor.id)),
  route(operations.dismissRise, ({ ctx, actor, params }) => dismissRise(ctx, actor, params.id)),
  route(operations.rotateAgentKey, ({ ctx, actor, params }) => rotateAgentKey(ctx, actor, params.id)),
  route(operations.revokeAgentKey, ({ ctx, actor, params }) => revokeAgentKey(ctx, actor, params.id)),
]
