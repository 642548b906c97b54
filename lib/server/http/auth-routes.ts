import { Hono } from 'hono'
import { credentialsSchema, SIGN_IN_PATH, SIGN_OUT_PATH } from '../../contract/accounts.ts'
import { parseInput } from '../../contract/errors.ts'
import type { Context } from '../context.ts'
import { signIn, signOut } from './auth.ts'
import { addressOf, originOf } from './auth-device.ts'
import { requireSameOrigin } from './auth-origin.ts'
import { readJson } from './body.ts'

function reply(body: unknown, headers: Headers): Response {
  headers.set('cache-control', 'no-store')
  return Response.json(body, { headers })
}

/** The two endpoints of better-auth that Beckon needs. Its router is not mounted, so no other can be reached. */
export function createAuthRoutes(ctx: Context): Hono {
  return new Hono()
    .post(SIGN_IN_PATH, async ({ req, env }) => {
      requireSameOrigin(req.raw, ctx.publicUrl)
      const credentials = parseInput(credentialsSchema, await readJson(req.raw))
      const { person, headers } = await signIn(ctx, credentials, originOf(req.raw, addressOf(env)))
      return reply(person, headers)
    })
    .post(SIGN_OUT_PATH, async ({ req }) => {
      requireSameOrigin(req.raw, ctx.publicUrl)
      return reply({}, await signOut(ctx, req.raw))
    })
}
