import type { Context } from '../platform/context.ts'
import { lookup } from '../platform/lookup.ts'
import { hashSecret } from '../platform/secrets.ts'
import type { Actor } from './actor.ts'

const findHolder = lookup(
  (sql, hashes) => sql<{ key: string; actor: Actor }>`
    SELECT key_hash AS key, json_build_object('type', 'agent', 'id', id, 'name', name) AS actor
    FROM agents WHERE key_hash = ANY (${hashes})
    UNION ALL
    SELECT t.hash, json_build_object('type', 'person', 'id', p.id, 'name', p.name, 'role', p.role)
    FROM tokens t JOIN people p ON p.id = t.person_id WHERE t.hash = ANY (${hashes}) AND t.revoked_at IS NULL AND p.active`,
)

/** Who holds this key or token. It is looked up each time, so revoking works at once in every process. */
export async function findSecretHolder(ctx: Context, secret: string): Promise<Actor | null> {
  return (await findHolder(ctx.sql, hashSecret(secret)))?.actor ?? null
}
