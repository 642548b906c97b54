import * as operations from '../../../contract/passkeys.ts'
import { addPasskey, beginPasskey } from '../../services/people/add-passkey.ts'
import { createPasskeyCode } from '../../services/people/passkey-codes.ts'
import { beginPasskeySignIn, signInWithPasskey } from '../../services/people/passkey-sign-in.ts'
import { getPublicPasskeys, listPasskeys, removePasskey, requireOwnPasskey } from '../../services/people/passkeys.ts'
import { pageOrigin } from '../passkey.ts'
import { type Route, route } from '../route.ts'

export const passkeyRoutes: Route[] = [
  route(operations.listPasskeys, ({ ctx, actor, params }) => listPasskeys(ctx, actor, params.id)),
  route(operations.getPublicPasskeys, ({ ctx, actor, params }) => getPublicPasskeys(ctx, actor, params.id)),
  route(operations.createPasskeyCode, ({ ctx, actor, params, body }) =>
    createPasskeyCode(ctx, actor, params.id, body.lost),
  ),
  route(operations.beginPasskey, (call) => beginPasskey(call.ctx, call.actor, pageOrigin(call), call.body.code)),
  route(operations.addPasskey, (call) => addPasskey(call.ctx, call.actor, pageOrigin(call), call.body)),
  route(operations.removePasskey, ({ ctx, actor, params }) => removePasskey(ctx, actor, params.id)),
  route(operations.requireOwnPasskey, ({ ctx, actor, body }) => requireOwnPasskey(ctx, actor, body.required)),
  route(operations.beginPasskeySignIn, (call) => beginPasskeySignIn(call.ctx, pageOrigin(call))),
  route(operations.signInWithPasskey, async (call) => {
    const { person, cookie } = await signInWithPasskey(call.ctx, pageOrigin(call), call.body.credential)
    return Response.json(person, { headers: { 'cache-control': 'no-store', 'set-cookie': cookie } })
  }),
]
