import type { Context } from '../context.ts'
import type { Actor } from '../services/actor.ts'
import { findSignInHolder, requireSecretHolder, unknownSecret } from '../services/authenticate.ts'
import { findSignIn } from './auth.ts'
import { requireSameOrigin } from './auth-origin.ts'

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
