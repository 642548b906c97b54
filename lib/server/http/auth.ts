import { Hono } from 'hono'
import { credentialsSchema, SIGN_IN_PATH, SIGN_OUT_PATH } from '../../contract/accounts.ts'
import { parseInput } from '../../contract/errors.ts'
import type { Context } from '../context.ts'
import { authOf } from '../services/people/better-auth.ts'
import { endSignIn } from '../services/people/end-access.ts'
import { signInWithPassword } from '../services/people/sign-in.ts'
import { addressOf, deviceCookie, originOf } from './auth-device.ts'
import { readJson } from './body.ts'
import { findSignIn, requireSameOrigin } from './credentials.ts'

function reply(body: unknown, headers: Headers): Response {
  headers.set('cache-control', 'no-store')
  return Response.json(body, { headers })
}

/** better-auth reads and clears the cookie. Its router is not mounted, so `startSignIn` is the only way to get one. */
export function createAuthRoutes(ctx: Context): Hono {
  return new Hono()
    .post(SIGN_IN_PATH, async ({ req, env }) => {
      requireSameOrigin(req.raw, ctx.publicUrl)
      const credentials = parseInput(credentialsSchema, await readJson(req.raw))
      const { person, cookie, mark } = await signInWithPassword(ctx, credentials, originOf(req.raw, addressOf(env)))
      const cookies = [cookie, deviceCookie(ctx, person.id, mark)]
      return reply(person, new Headers(cookies.map((each): [string, string] => ['set-cookie', each])))
    })
    .post(SIGN_OUT_PATH, async ({ req }) => {
      requireSameOrigin(req.raw, ctx.publicUrl)
      const current = await findSignIn(ctx, req.raw)
      // better-auth would report success even if it failed to delete the row.
      if (current) await endSignIn(ctx, current)
      const { api } = await authOf(ctx)
      return reply({}, (await api.signOut({ headers: req.raw.headers, returnHeaders: true })).headers)
    })
}
