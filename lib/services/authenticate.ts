import type { Role } from '../contract/common.ts'
import type { Context } from '../platform/context.ts'
import { AGENT_KEY_PREFIX, hashSecret } from '../platform/secrets.ts'
import type { Actor } from './actor.ts'

/** Who holds this key or token. It is looked up each time, so revoking works at once in every process. */
export async function findSecretHolder(ctx: Context, secret: string): Promise<Actor | null> {
  const hash = hashSecret(secret)
  if (secret.startsWith(AGENT_KEY_PREFIX)) {
    const [agent] = await ctx.sql<{ id: string; name: string }>`
      SELECT id, name FROM agents WHERE key_hash = ${hash}`
    return agent ? { type: 'agent', ...agent } : null
  }
  const [person] = await ctx.sql<{ id: string; name: string; role: Role }>`
    SELECT p.id, p.name, p.role FROM tokens t JOIN people p ON p.id = t.person_id
    WHERE t.hash = ${hash} AND t.revoked_at IS NULL AND p.active`
  return person ? { type: 'person', ...person } : null
}
