import type { Page } from '../../contract/common.ts'
import type { Key, PublicJwk } from '../../contract/keys.ts'
import type { Context } from '../../platform/context.ts'
import { publicJwk } from '../../proof/signature.ts'
import { toPage } from '../paging.ts'
import { currentKey } from './current.ts'

const PUBLIC_PARTS = { generation: true, kid: true, publicKey: true, createdAt: true } as const

/** Every public key that was ever used, newest first. */
export async function readKeySet(ctx: Context): Promise<{ keys: PublicJwk[] }> {
  // A set fetched before the first signature must already hold the key that will make it.
  await currentKey(ctx.db, ctx.now())
  const rows = await ctx.db.signingKey.findMany({ select: PUBLIC_PARTS, orderBy: { generation: 'desc' } })
  return { keys: rows.map(({ kid, publicKey }) => publicJwk({ kid, x: publicKey })) }
}

export async function listKeys(
  ctx: Context,
  query: { limit: number; cursor?: number | undefined },
): Promise<Page<Key>> {
  const current = await currentKey(ctx.db, ctx.now())
  const rows = await ctx.db.signingKey.findMany({
    select: PUBLIC_PARTS,
    where: { generation: { lt: query.cursor } },
    orderBy: { generation: 'desc' },
    take: query.limit + 1,
  })
  return toPage(
    rows.map((row) => ({ ...row, id: String(row.generation) })),
    query.limit,
    ({ kid, createdAt }) => ({ kid, current: kid === current.kid, created_at: createdAt.toISOString() }),
  )
}
