import { NOT_A_CURSOR, type Page } from '../../contract/common.ts'
import { invalidField } from '../../contract/errors.ts'
import type { Key, PublicJwk } from '../../contract/keys.ts'
import { generateSigningKey, publicJwk, type SigningKey } from '../../core/proof/signature.ts'
import type { Context } from '../context.ts'
import type { Db } from '../db/database.ts'
import { type PersonActor, requireAdmin } from './actor.ts'
import { type PageQuery, toPage } from './paging.ts'
import { transact } from './transaction.ts'

/** The key to sign with, made at first need. It is read each time, so every process sees a rotation at once. */
export async function currentKey(db: Db, now: Date): Promise<SigningKey> {
  const key = await db.signingKey.findFirst({ orderBy: { generation: 'desc' } })
  // Only the keys that have been replaced lack their private half.
  if (key) return { kid: key.kid, x: key.publicKey, d: key.privateKey as string }
  const { kid, x, d } = await generateSigningKey()
  // Of several that race here, one inserts and the others wait for it and read its key.
  await db.signingKey.createMany({
    data: { generation: 1, kid, publicKey: x, privateKey: d, createdAt: now },
    skipDuplicates: true,
  })
  return currentKey(db, now)
}

const PUBLIC_PARTS = { generation: true, kid: true, publicKey: true, createdAt: true } as const

/** Every public key that was ever used, newest first. */
export async function readKeySet(ctx: Context): Promise<{ keys: PublicJwk[] }> {
  // A set fetched before the first signature must already hold the key that will make it.
  await currentKey(ctx.db, ctx.now())
  const rows = await ctx.db.signingKey.findMany({ select: PUBLIC_PARTS, orderBy: { generation: 'desc' } })
  return { keys: rows.map(({ kid, publicKey }) => publicJwk({ kid, x: publicKey })) }
}

export async function listKeys(ctx: Context, { limit, cursor }: PageQuery): Promise<Page<Key>> {
  // The cursor is a key's generation.
  if (cursor !== undefined && !/^[1-9]\d{0,8}$/.test(cursor)) throw invalidField('cursor', NOT_A_CURSOR)
  const current = await currentKey(ctx.db, ctx.now())
  const rows = await ctx.db.signingKey.findMany({
    select: PUBLIC_PARTS,
    where: cursor ? { generation: { lt: Number(cursor) } } : {},
    orderBy: { generation: 'desc' },
    take: limit + 1,
  })
  return toPage(
    rows.map((row) => ({ ...row, id: String(row.generation) })),
    limit,
    ({ kid, createdAt }) => ({ kid, current: kid === current.kid, created_at: createdAt.toISOString() }),
  )
}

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
