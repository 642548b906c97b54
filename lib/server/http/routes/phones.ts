import * as operations from '../../../contract/phones.ts'
import { listPhones, pairPhone, revokePhone, startPairing, withdrawPairing } from '../../services/people/phones.ts'
import { requireSameOrigin } from '../credentials.ts'
import { type Route, route } from '../route.ts'

export const phoneRoutes: Route[] = [
  route(operations.startPairing, ({ ctx, actor }) => startPairing(ctx, actor)),
  route(operations.withdrawPairing, ({ ctx, actor }) => withdrawPairing(ctx, actor)),
  route(operations.pairPhone, async ({ ctx, body, request }) => {
    // Or another site could sign its visitor in as someone else.
    requireSameOrigin(request, ctx.publicUrl)
    const { phone, cookie } = await pairPhone(ctx, body.token, body.name)
    return Response.json(phone, { status: 201, headers: { 'cache-control': 'no-store', 'set-cookie': cookie } })
  }),
  route(operations.listPhones, ({ ctx, actor, query }) => listPhones(ctx, actor, query)),
  route(operations.revokePhone, ({ ctx, actor, params }) => revokePhone(ctx, actor, params.id)),
]
