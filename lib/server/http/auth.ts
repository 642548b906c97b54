import { isAPIError } from 'better-auth/api'
import type { Credentials } from '../../contract/accounts.ts'
import type { Person } from '../../contract/people.ts'
import type { Context } from '../context.ts'
import { authOf } from '../services/people/better-auth.ts'
import { markDevice } from '../services/people/devices.ts'
import { endSignIn } from '../services/people/end-access.ts'
import { presentPerson } from '../services/people/read.ts'
import { type Origin, recordSignIn, withPassword } from '../services/people/sign-in.ts'
import { deviceCookie } from './auth-device.ts'

/** The browser's sign-in that this request's cookie names, if it is still good. */
export async function findSignIn(ctx: Context, { headers }: Request): Promise<{ id: string; userId: string } | null> {
  if (!headers.has('cookie')) return null
  const { api } = await authOf(ctx)
  const found = await api.getSession({ headers }).catch((error: unknown) => {
    // Unwrapped, a lost database is reported as that.
    throw isAPIError(error) && error.cause ? error.cause : error
  })
  return found?.session ?? null
}

/** The cookie in `headers` leaves this function only once the sign-in's audit event is committed. */
export async function signIn(
  ctx: Context,
  body: Credentials,
  origin: Origin,
): Promise<{ person: Person; headers: Headers }> {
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
      return { person: presentPerson(person, tx.now), headers }
    },
  })
}

/** Returns the headers that clear the cookie. */
export async function signOut(ctx: Context, request: Request): Promise<Headers> {
  const current = await findSignIn(ctx, request)
  // better-auth would report success even if it failed to delete the row.
  if (current) await endSignIn(ctx, current)
  const { api } = await authOf(ctx)
  return (await api.signOut({ headers: request.headers, returnHeaders: true })).headers
}
