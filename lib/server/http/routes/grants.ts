import * as operations from '../../../contract/grants.ts'
import { createGrant } from '../../services/deciding/grant.ts'
import { getGrant, listGrants } from '../../services/grants/list.ts'
import { revokeGrant, revokeGrants, shortenGrant } from '../../services/grants/take-back.ts'
import { type Route, route } from '../route.ts'

export const grantRoutes: Route[] = [
  route(operations.createGrant, ({ ctx, actor, body, query }) => createGrant(ctx, actor, body, query.join === 'true')),
  route(operations.listGrants, ({ ctx, actor, query }) => listGrants(ctx, actor, query)),
  route(operations.getGrant, ({ ctx, actor, params }) => getGrant(ctx, actor, params.id)),
  route(operations.shortenGrant, ({ ctx, actor, params, body }) => shortenGrant(ctx, actor, params.id, body)),
  route(operations.revokeGrant, ({ ctx, actor, params }) => revokeGrant(ctx, actor, params.id)),
  route(operations.revokeGrants, ({ ctx, actor, body }) => revokeGrants(ctx, actor, body.agent_id)),
]
