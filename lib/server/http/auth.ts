import { prismaAdapter } from 'better-auth/adapters/prisma'
import { isAPIError } from 'better-auth/api'
import { betterAuth } from 'better-auth/minimal'
import type { Auth, BetterAuthOptions } from 'better-auth/types'
import { type Credentials, PASSWORD_LENGTH } from '../../contract/accounts.ts'
import { DAY_SECONDS } from '../../contract/common.ts'
import type { Person } from '../../contract/people.ts'
import type { Context } from '../context.ts'
import { newId } from '../ids.ts'
import { hashSecret, newSecret } from '../secrets.ts'
import { markDevice } from '../services/people/devices.ts'
import { endSignIn } from '../services/people/end-access.ts'
import { actorOf, presentPerson } from '../services/people/read.ts'
import { type Origin, withPassword } from '../services/people/sign-in.ts'
import { deviceCookie } from './auth-device.ts'

const SIGN_IN_SECONDS = 30 * DAY_SECONDS

/** The first process to need the secret makes it; all others read that one. */
async function loadSecret({ db }: Context): Promise<string> {
  await db.cookieSecret.createMany({ data: { value: newSecret('').text }, skipDuplicates: true })
  return (await db.cookieSecret.findFirstOrThrow()).value
}

function createAuth(ctx: Context, secret: string): Auth {
  return betterAuth<BetterAuthOptions>({
    secret,
    baseURL: ctx.publicUrl,
    database: prismaAdapter(ctx.db, { provider: 'postgresql' }),
    user: { modelName: 'person' },
    // A fixed lifetime, so that a read never writes.
    session: {
      modelName: 'signIn',
      expiresIn: SIGN_IN_SECONDS,
      disableSessionRefresh: true,
      deferSessionRefresh: true,
    },
    emailAndPassword: { enabled: true, disableSignUp: true, maxPasswordLength: PASSWORD_LENGTH.max },
    telemetry: { enabled: false },
    // Its errors are thrown to us, and its own lines could quote a query.
    logger: { disabled: true },
    advanced: {
      // Browsers share cookies between ports, so two Beckons on one host need different names.
      cookiePrefix: `beckon-${hashSecret(secret).slice(0, 8)}`,
      database: { generateId: () => newId('sin') },
    },
  })
}

const instances = new WeakMap<Context, Auth>()

async function authOf(ctx: Context): Promise<Auth> {
  const auth = instances.get(ctx) ?? createAuth(ctx, await loadSecret(ctx))
  instances.set(ctx, auth)
  return auth
}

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
      await tx.db.signIn.deleteMany({ where: { userId: person.id, expiresAt: { lt: tx.now } } })
      tx.audit({ type: 'person.signed_in', actor: actorOf(person) })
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
