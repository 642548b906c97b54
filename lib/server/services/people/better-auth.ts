import { prismaAdapter } from 'better-auth/adapters/prisma'
import { getCookies } from 'better-auth/cookies'
import { betterAuth } from 'better-auth/minimal'
import type { Auth, BetterAuthOptions } from 'better-auth/types'
import { serializeSigned } from 'hono/utils/cookie'
import { DAY_SECONDS } from '../../../contract/common.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import { hashSecret, newSecret } from '../../secrets.ts'
import type { Tx } from '../transaction.ts'

export const SIGN_IN_SECONDS = 30 * DAY_SECONDS

/** The first process to need the secret makes it; all others read that one. */
export async function loadSecret(db: Db): Promise<string> {
  await db.cookieSecret.createMany({ data: { value: newSecret('').text }, skipDuplicates: true })
  return (await db.cookieSecret.findFirstOrThrow()).value
}

export function optionsFor(baseURL: string, secret: string): BetterAuthOptions {
  return {
    secret,
    baseURL,
    user: { modelName: 'person' },
    // A fixed lifetime, so that a read never writes.
    session: {
      modelName: 'signIn',
      expiresIn: SIGN_IN_SECONDS,
      disableSessionRefresh: true,
      deferSessionRefresh: true,
    },
    telemetry: { enabled: false },
    // Its errors are thrown to us, and its own lines could quote a query.
    logger: { disabled: true },
    // Browsers share cookies between ports, so two Beckons on one host need different names.
    advanced: { cookiePrefix: `beckon-${hashSecret(secret).slice(0, 8)}` },
  }
}

/** The `Set-Cookie` header by which better-auth finds the sign-in with this token. */
export async function signInCookie(tx: Tx, token: string): Promise<string> {
  const secret = await loadSecret(tx.db)
  const { name, attributes } = getCookies(optionsFor(tx.ctx.publicUrl, secret)).sessionToken
  const { path, httpOnly, secure, maxAge } = attributes
  return serializeSigned(name, token, secret, { path, httpOnly, secure, maxAge, sameSite: 'Lax' })
}

async function createAuth(ctx: Context): Promise<Auth> {
  const database = prismaAdapter(ctx.db, { provider: 'postgresql' })
  return betterAuth<BetterAuthOptions>({ ...optionsFor(ctx.publicUrl, await loadSecret(ctx.db)), database })
}

const instances = new WeakMap<Context, Auth>()

export async function authOf(ctx: Context): Promise<Auth> {
  const auth = instances.get(ctx) ?? (await createAuth(ctx))
  instances.set(ctx, auth)
  return auth
}
