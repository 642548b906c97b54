// better-auth speaks the protocol, with no database: all that Beckon takes from it is who the provider says has come.

import { getOAuthState } from 'better-auth/api'
import { betterAuth } from 'better-auth/minimal'
import { genericOAuth } from 'better-auth/plugins/generic-oauth'
import type { Auth, BetterAuthOptions } from 'better-auth/types'
import type { OidcRefusal } from '../../../contract/sign-in-methods.ts'
import type { Context, OidcSettings } from '../../context.ts'
import { loadSecret, optionsFor } from './better-auth.ts'

const PROVIDER = 'oidc'

/** What a browser takes to the provider and back, in an encrypted cookie. */
export interface Errand {
  next?: string | undefined
  invitation?: string | undefined
}

export interface Arrival extends Errand {
  email: string
  verified: boolean
  name: string
}

/** Made for each use, so that a provider that was down, or has changed its keys, needs no restart. */
async function connect(ctx: Context, oidc: OidcSettings, onArrival?: (arrival: Arrival) => void): Promise<Auth> {
  const { secret, baseURL, telemetry, advanced } = optionsFor(ctx.publicUrl, await loadSecret(ctx.db))
  const provider = {
    providerId: PROVIDER,
    discoveryUrl: `${oidc.issuer}/.well-known/openid-configuration`,
    clientId: oidc.clientId,
    clientSecret: oidc.clientSecret,
    authentication: 'basic' as const,
    scopes: ['openid', 'email', 'profile'],
    requireIdTokenVerification: true,
  }
  return betterAuth<BetterAuthOptions>({
    ...{ secret, baseURL, telemetry, advanced },
    plugins: [genericOAuth({ config: [provider] })],
    rateLimit: { enabled: false },
    logger: {
      level: 'error',
      log: (_, message, detail) => ctx.log.warn({ cause: detail?.error ?? detail?.message }, `OIDC: ${message}`),
    },
    user: {
      // Refusing here, once the token has been checked, keeps better-auth from starting a sign-in of its own.
      validateUserInfo: async ({ user, source }) => {
        const errand = (await getOAuthState())?.errand as Errand | undefined
        onArrival?.({
          ...errand,
          // As the provider spelled it, since `user` has it in lower case.
          email: String(source.oauth?.profile?.email ?? ''),
          verified: user.emailVerified === true,
          name: user.name ?? '',
        })
        return { error: 'arrived' }
      },
    },
  })
}

/** The provider's page, and the cookie that ties the browser's return to this visit. */
export async function leaveFor(
  ctx: Context,
  oidc: OidcSettings,
  errand: Errand,
): Promise<{ url: string; cookies: string[] }> {
  const { api } = await connect(ctx, oidc)
  const body = { provider: PROVIDER, additionalData: { errand } }
  const { headers, response } = await api.signInSocial({ body, returnHeaders: true })
  return { url: String(response.url), cookies: headers.getSetCookie() }
}

const REFUSALS: Record<string, OidcRefusal> = {
  access_denied: 'declined',
  state_mismatch: 'expired',
  state_not_found: 'expired',
  state_invalid: 'expired',
  email_not_found: 'unverified',
}

/** Checks the provider's answer. `cookies` clear the visit's. */
export async function returnFrom(
  ctx: Context,
  oidc: OidcSettings,
  request: Request,
): Promise<{ outcome: Arrival | OidcRefusal; cookies: string[] }> {
  let arrival: Arrival | undefined
  const { handler } = await connect(ctx, oidc, (arrived) => {
    arrival = arrived
  })
  const { headers } = await handler(new Request(request.url, { headers: request.headers }))
  const error = new URL(headers.get('location') ?? '', ctx.publicUrl).searchParams.get('error') ?? ''
  const refusal = Object.hasOwn(REFUSALS, error) ? REFUSALS[error] : undefined
  if (!arrival && !refusal) ctx.log.warn({ error: error.slice(0, 200) }, 'OIDC: the sign-in failed')
  return { outcome: arrival ?? refusal ?? 'failed', cookies: headers.getSetCookie() }
}
