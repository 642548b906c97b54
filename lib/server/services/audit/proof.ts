import { decodeJwt } from 'jose'
import type { Proof, ReceiptClaims } from '../../../contract/receipts.ts'
import { digest } from '../../../core/proof/digest.ts'
import { sign } from '../../../core/proof/signature.ts'
import type { Context } from '../../context.ts'
import type { Actor } from '../actor.ts'
import { getReceipt, presentUse, USES_IN_A_RECEIPT } from '../receipts.ts'
import { GRANT_DETAILS, presentGrant } from '../records/grant.ts'
import { currentKey } from '../signing-keys.ts'

async function usesPushing({ db }: Context, grantId: string, commit: string): Promise<Proof['uses']> {
  const uses = await db.grantUse.findMany({
    where: { grantId, call: { pushes: { contains: `"${commit}` } } },
    orderBy: [{ at: 'asc' }, { callRowId: 'asc' }],
    take: USES_IN_A_RECEIPT,
    include: { call: true },
  })
  return uses.map(presentUse)
}

async function grantNow(ctx: Context, id: string): Promise<Proof['grant']> {
  const row = await ctx.db.grant.findUniqueOrThrow({ where: { id }, include: GRANT_DETAILS })
  const { status, ended_at, expires_at } = presentGrant(row, ctx.now())
  return { status, until: ended_at ?? expires_at }
}

/** One consent and what came of it, signed as a whole, for someone who is to see nothing else of the trail. */
export async function makeProof(ctx: Context, actor: Actor, id: string, commit: string | undefined): Promise<Proof> {
  const { jws, shown, grant_id, use_count, uses, uses_cursor } = await getReceipt(ctx, actor, id)
  const now = ctx.now()
  const content: Omit<Proof, 'jws'> = {
    kind: 'proof',
    v: 1,
    iss: ctx.publicUrl,
    made_at: now.toISOString(),
    receipt: { ...decodeJwt<ReceiptClaims>(jws), jws },
    shown,
    grant: grant_id ? await grantNow(ctx, grant_id) : null,
    use_count,
    uses: grant_id && commit && uses_cursor ? await usesPushing(ctx, grant_id, commit) : uses,
  }
  return { ...content, jws: await sign('proof', { v: 1, digest: digest(content) }, await currentKey(ctx.db, now)) }
}
