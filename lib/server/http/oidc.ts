import { setTimeout } from 'node:timers/promises'
import { Hono } from 'hono'
import { OIDC_CALLBACK_PATH, OIDC_START_PATH, type OidcRefusal } from '../../contract/sign-in-methods.ts'
import type { Context, OidcSettings } from '../context.ts'
import { leaveFor, returnFrom } from '../services/people/oidc-provider.ts'
import { signInWithOidc } from '../services/people/oidc-sign-in.ts'

const PROVIDER_MS = 15_000
/** Both go into a cookie, which has room for little. */
const MAX_PARAMETER_LENGTH = 1000

function redirect(location: string, cookies: string[] = []): Response {
  const headers = new Headers({ location, 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' })
  for (const cookie of cookies) headers.append('set-cookie', cookie)
  return new Response(null, { status: 303, headers })
}

const refuse = (refusal: OidcRefusal, cookies?: string[]): Response => redirect(`/sign-in?refused=${refusal}`, cookies)

/** A browser is on its way, so every failure ends on the sign-in page, and a silent provider is one. */
export function createOidcRoutes(ctx: Context, oidc: OidcSettings): Hono {
  const inTime = <T>(work: Promise<T>): Promise<T> =>
    Promise.race([
      work,
      setTimeout(PROVIDER_MS, null, { ref: false }).then(() =>
        Promise.reject(new Error('The provider did not reply.')),
      ),
    ])
  return new Hono()
    .get(OIDC_START_PATH, async ({ req }) => {
      const [next, invitation] = ['next', 'invitation'].map((name) => req.query(name)?.slice(0, MAX_PARAMETER_LENGTH))
      const { url, cookies } = await inTime(leaveFor(ctx, oidc, { next, invitation }))
      return redirect(url, cookies)
    })
    .get(OIDC_CALLBACK_PATH, async ({ req }) => {
      const { outcome, cookies } = await inTime(returnFrom(ctx, oidc, req.raw))
      if (typeof outcome === 'string') return refuse(outcome, cookies)
      const signedIn = await signInWithOidc(ctx, outcome)
      if (typeof signedIn === 'string') {
        ctx.log.info({ email: outcome.email.slice(0, 254), refusal: signedIn }, 'OIDC: a sign-in was refused')
        return refuse(signedIn, cookies)
      }
      // That page sends a signed-in person on to `next`, if it is one of Beckon's own.
      return redirect(`/sign-in?${new URLSearchParams({ next: outcome.next ?? '' })}`, [...cookies, signedIn.cookie])
    })
    .onError((error) => {
      ctx.log.warn(
        { cause: error.message },
        'OIDC: the sign-in failed. Check BECKON_OIDC_ISSUER, and that the provider is up',
      )
      return refuse('failed')
    })
}
