import { prismaAdapter } from 'better-auth/adapters/prisma'
import { betterAuth } from 'better-auth/minimal'
import type { Auth, BetterAuthOptions } from 'better-auth/types'
import { PASSWORD_LENGTH } from '../../../contract/accounts.ts'
import { DAY_SECONDS } from '../../../contract/common.ts'
import type { Context } from '../../context.ts'
import { newId } from '../../ids.ts'
import { hashSecret, newSecret } from '../../secrets.ts'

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

export async function authOf(ctx: Context): Promise<Auth> {
  const auth = instances.get(ctx) ?? createAuth(ctx, await loadSecret(ctx))
  instances.set(ctx, auth)
  return auth
}
