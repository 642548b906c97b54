import { decodeJwt } from 'jose'
import type { Page } from '../../../contract/common.ts'
import { notFound } from '../../../contract/errors.ts'
import { parseJson } from '../../../contract/json.ts'
import type { Receipt, ReceiptClaims } from '../../../contract/receipts.ts'
import type { Context } from '../../context.ts'
import type { Receipt as ReceiptRow } from '../../db/prisma/client.ts'
import { type Actor, visibleTo } from '../actor.ts'
import { newestFirst, type PageQuery, toPage } from '../paging.ts'
import { approvedFirstBy } from './first-of-two.ts'
import { readUses } from './uses.ts'

const USES_IN_A_LIST = 50
const USES_IN_A_RECEIPT = 1000

async function presenterFor(ctx: Context, rows: ReceiptRow[], limit: number): Promise<(row: ReceiptRow) => Receipt> {
  const usesByGrant = await readUses(ctx, { id: { in: rows.flatMap((row) => row.grantId ?? []) } }, { limit })
  return (row) => {
    const claims = decodeJwt<ReceiptClaims>(row.jws)
    const uses = usesByGrant.get(row.grantId ?? '')
    return {
      ...claims,
      agent_id: claims.agent.id,
      jws: row.jws,
      shown: parseJson(row.shown),
      use_count: uses?.count ?? 0,
      uses: uses?.items ?? [],
      uses_cursor: uses?.next_cursor ?? null,
    }
  }
}

export async function getReceipt(ctx: Context, actor: Actor, id: string): Promise<Receipt> {
  const row = await ctx.db.receipt.findFirst({ where: { id, ...visibleTo(actor) } })
  if (!row) throw notFound('receipt', id)
  return (await presenterFor(ctx, [row], USES_IN_A_RECEIPT))(row)
}

export async function listReceipts(
  ctx: Context,
  actor: Actor,
  query: PageQuery & { agent_id?: string; person_id?: string; request_id?: string },
): Promise<Page<Receipt>> {
  const { after, page } = newestFirst(query)
  const { person_id: personId } = query
  const shared = personId ? await ctx.sql<{ request_id: string }>`${approvedFirstBy(personId)}` : []
  const signed =
    shared.length > 0
      ? { OR: [{ personId }, { requestId: { in: shared.map((row) => row.request_id) } }] }
      : { personId }
  const rows = await ctx.db.receipt.findMany({
    where: { ...after, ...visibleTo(actor, query.agent_id), ...signed, requestId: query.request_id },
    ...page,
  })
  return toPage(rows, query.limit, await presenterFor(ctx, rows, USES_IN_A_LIST))
}
