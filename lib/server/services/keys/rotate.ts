import type { Key } from '../../../contract/keys.ts'
import { generateSigningKey } from '../../../core/proof/signature.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, requireAdmin } from '../actor.ts'
import { transact } from '../transaction.ts'
import { currentKey } from './current.ts'

/** Makes a new signing key, and erases the private half of the old one. */
export async function rotateKey(ctx: Context, actor: PersonActor): Promise<Key> {
  requireAdmin(actor, 'rotate the signing key')
  const { kid, x, d } = await generateSigningKey()
  return transact(ctx, async ({ db, sql, now, audit, notify }) => {
    // Rotations queue here; those who sign only read, and do not.
    await sql`LOCK TABLE signing_keys IN SHARE ROW EXCLUSIVE MODE`
    const previous = await currentKey(db, now)
    const { generation } = await db.signingKey.update({ where: { kid: previous.kid }, data: { privateKey: null } })
    await db.signingKey.create({
      data: { generation: generation + 1, kid, publicKey: x, privateKey: d, createdAt: now },
    })
    audit({ type: 'key.rotated', actor, data: { kid, previous_kid: previous.kid } })
    notify('key', kid)
    return { kid, current: true, created_at: now.toISOString() }
  })
}
