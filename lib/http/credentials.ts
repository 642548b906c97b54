import { BeckonError } from '../contract/errors.ts'
import type { Context } from '../platform/context.ts'
import type { Actor } from '../services/actor.ts'
import { findSecretHolder } from '../services/authenticate.ts'

/** Who is calling, or null without credentials. Credentials that are wrong are refused, never ignored. */
export async function identify(ctx: Context, request: Request): Promise<Actor | null> {
  const header = request.headers.get('authorization')
  if (header === null) return null
  const secret = /^Bearer +(\S+)$/i.exec(header)?.[1]
  const actor = secret ? await findSecretHolder(ctx, secret) : null
  if (actor) return actor
  throw new BeckonError('unauthenticated', 'The key or token is unknown or revoked. Send "Authorization: Bearer KEY".')
}
