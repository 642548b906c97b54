import * as operations from '../../../contract/accounts.ts'
import { completeSetup } from '../../services/people/first-admin.ts'
import {
  acceptInvitation,
  createInvitation,
  listInvitations,
  revokeInvitation,
} from '../../services/people/invitations.ts'
import { inspectLink } from '../../services/people/links.ts'
import { changePassword, resetPassword } from '../../services/people/passwords.ts'
import { createToken, listTokens, logIn, revokeToken } from '../../services/people/tokens.ts'
import { deviceCookie, originOf } from '../auth-device.ts'
import { type Route, route } from '../route.ts'

export const accountRoutes: Route[] = [
  route(operations.inspectLink, ({ ctx, body }) => inspectLink(ctx, body.kind, body.token)),
  route(operations.completeSetup, ({ ctx, body }) => completeSetup(ctx, body.token, body)),
  route(operations.createInvitation, ({ ctx, actor, body }) => createInvitation(ctx, actor, body)),
  route(operations.listInvitations, ({ ctx, query }) => listInvitations(ctx, query)),
  route(operations.revokeInvitation, ({ ctx, actor, params }) => revokeInvitation(ctx, actor, params.id)),
  route(operations.acceptInvitation, ({ ctx, body }) => acceptInvitation(ctx, body.token, body)),
  route(operations.resetPassword, ({ ctx, body }) => resetPassword(ctx, body.token, body.password)),
  route(operations.changePassword, async ({ ctx, actor, body, request, address }) => {
    const { person, mark } = await changePassword(ctx, actor, body, originOf(request, address))
    return Response.json(person, {
      headers: { 'cache-control': 'no-store', 'set-cookie': deviceCookie(ctx, person.id, mark) },
    })
  }),
  route(operations.logIn, ({ ctx, body, request, address }) => logIn(ctx, body, originOf(request, address))),
  route(operations.createToken, ({ ctx, actor, body }) => createToken(ctx, actor, body)),
  route(operations.listTokens, ({ ctx, actor, query }) => listTokens(ctx, actor, query)),
  route(operations.revokeToken, ({ ctx, actor, params }) => revokeToken(ctx, actor, params.id)),
]
