import { isAPIError } from 'better-auth/api'
import { Hono } from 'hono'
import { type Credentials, credentialsSchema, SIGN_IN_PATH, SIGN_OUT_PATH } from '../../contract/accounts.ts'
import { parseInput } from '../../contract/errors.ts'
import type { Context } from '../context.ts'
import { authOf } from '../services/people/better-auth.ts'
import { markDevice } from '../services/people/devices.ts'
import { endSignIn } from '../services/people/end-access.ts'
import { presentPerson } from '../services/people/read.ts'
import { type Origin, recordSignIn, withPassword } from '../services/people/sign-in.ts'
import { addressOf, deviceCookie, originOf } from './auth-device.ts'
import { readJson } from './body.ts'
import { findSignIn, requireSameOrigin } from './credentials.ts'

function reply(body: unknown, headers: Headers): Response {
  headers.set('cache-control', 'no-store')
  return Response.json(body, { headers })
}

/** The cookie in `headers` leaves this function only once the sign-in's audit event is committed. */
async function signIn(ctx: Context, body: Credentials, origin: Origin): Promise<Response> {
  const { api } = await authOf(ctx)
  let headers = new Headers()
  return withPassword(ctx, body, {
    origin,
    check: async () => {
      try {
        headers = (await api.signInEmail({ body, returnHeaders: true })).headers
        return true
      } catch (error) {
        if (isAPIError(error) && error.body?.code === 'INVALID_EMAIL_OR_PASSWORD') return false
        throw error
      }
    },
    work: async (tx, person, passwordHash) => {
      await recordSignIn(tx, person)
      headers.append('set-cookie', deviceCookie(ctx, person.id, markDevice(passwordHash)))
      return reply(presentPerson(person, tx.now), headers)
    },
  })
}

/** The two endpoints of better-auth that Beckon needs. Its router is not mounted, so no other can be reached. */
export function createAuthRoutes(ctx: Context): Hono {
  return new Hono()
    .post(SIGN_IN_PATH, async ({ req, env }) => {
      requireSameOrigin(req.raw, ctx.publicUrl)
      const credentials = parseInput(credentialsSchema, await readJson(req.raw))
      return signIn(ctx, credentials, originOf(req.raw, addressOf(env)))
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
