import { NOT_A_CURSOR, type Page } from '../../../contract/common.ts'
import { invalidField } from '../../../contract/errors.ts'
import type { Key, PublicJwk } from '../../../contract/keys.ts'
import { publicJwk } from '../../../core/proof/signature.ts'
import type { Context } from '../../context.ts'
import { type PageQuery, toPage } from '../paging.ts'
import { currentKey } from './current.ts'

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
