import { z } from 'zod'
import { MINUTE_MS } from '../../../contract/common.ts'
import { BeckonError } from '../../../contract/errors.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import type { Prisma } from '../../db/prisma/client.ts'

export const CHALLENGE_MS = 5 * MINUTE_MS

/** The host name that a page's passkeys belong to. */
export function hostOf(ctx: Pick<Context, 'publicUrl'>, origin: string): string {
  const { hostname } = new URL(origin)
  if (!/^[\d.]+$|^\[/.test(hostname)) return hostname
  throw new BeckonError('invalid', `Passkeys do not work at an IP address. Open Beckon by name, as ${ctx.publicUrl}`)
}

/** `purpose` names the one thing that its answer is good for. */
export async function keepChallenge(
  ctx: Context,
  id: string,
  purpose: string,
  data: Prisma.InputJsonObject = {},
  personId?: string,
): Promise<void> {
  const now = ctx.now()
  await ctx.db.passkeyChallenge.deleteMany({ where: { expiresAt: { lte: now } } })
  await ctx.db.passkeyChallenge.create({
    data: { id, purpose, personId, data, expiresAt: new Date(now.getTime() + CHALLENGE_MS) },
  })
}

const clientDataSchema = z.object({ challenge: z.base64url() })

function challengeIn(clientDataJSON: string): string {
  try {
    return clientDataSchema.parse(JSON.parse(Buffer.from(clientDataJSON, 'base64url').toString())).challenge
  } catch {
    return ''
  }
}

/** Takes the challenge that an authenticator answered, so that no answer counts twice. */
export async function spendChallenge<Data>(
  { db, now }: { db: Db; now: Date },
  { response }: { response: { clientDataJSON: string } },
  purpose: string,
): Promise<{ id: string; data: Data }> {
  const where = { id: challengeIn(response.clientDataJSON), purpose, expiresAt: { gt: now } }
  const row = await db.passkeyChallenge.findFirst({ where })
  if (row && (await db.passkeyChallenge.deleteMany({ where })).count > 0) return { id: row.id, data: row.data as Data }
  throw new BeckonError('passkey_required', 'The passkey’s answer came too late, or was for something else. Try again.')
}
