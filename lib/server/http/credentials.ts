import { isAPIError } from 'better-auth/api'
import { BeckonError } from '../../contract/errors.ts'
import type { Context } from '../context.ts'
import type { Actor } from '../services/actor.ts'
import { findSignInHolder, requireSecretHolder, unknownSecret } from '../services/authenticate.ts'
import { authOf } from '../services/people/better-auth.ts'

/**
 * Refuses a change that a page of another origin made the browser send. SameSite alone would let through other
 * ports and sibling hosts. Browsers send `Origin` with every such request, so one with neither header is a program's.
 */
export function requireSameOrigin({ method, headers }: Request, publicUrl: string): void {
  if (method === 'GET' || method === 'HEAD') return
  const site = headers.get('sec-fetch-site') ?? 'same-origin'
  const origin = headers.get('origin')
  const host = headers.get('host')
  const own = [new URL(publicUrl).origin, `http://${host}`, `https://${host}`]
  if (site === 'same-origin' && (origin === null || own.includes(origin))) return
  throw new BeckonError(
    'forbidden',
    'This request came from another site. Behind a proxy, set BECKON_PUBLIC_URL to the address that people use.',
  )
}

/** The browser's sign-in that this request's cookie names, if it is still good. */
export async function findSignIn(ctx: Context, { headers }: Request): Promise<{ id: string; userId: string } | null> {
  if (!headers.has('cookie')) return null
  const { api } = await authOf(ctx)
  const found = await api.getSession({ headers }).catch((error: unknown) => {
    // better-auth wraps the error of a lost database, which must be reported as a 503.
    throw isAPIError(error) && error.cause ? error.cause : error
  })
  return found?.session ?? null
}

/** A cookie that has lapsed counts as none, so that its browser can still open an invitation or a reset link. */
async function findCookieHolder(ctx: Context, request: Request): Promise<Actor | null> {
  const signIn = await findSignIn(ctx, request)
  if (!signIn) return null
  requireSameOrigin(request, ctx.publicUrl)
  return findSignInHolder(ctx, signIn)
}

/** Who is calling, or null without credentials. A key or token that is wrong is refused, never ignored. */
export async function identify(ctx: Context, request: Request): Promise<Actor | null> {
  const header = request.headers.get('authorization')
  // A proxy's own Basic sign-in makes the browser send this header with every request.
  if (header === null || /^Basic /i.test(header)) return findCookieHolder(ctx, request)
  const secret = /^Bearer +(\S+)$/i.exec(header)?.[1]
  if (!secret) throw unknownSecret()
  return requireSecretHolder(ctx, secret)
}
