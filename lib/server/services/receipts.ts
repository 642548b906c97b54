import { decodeJwt } from 'jose'
import type { Page } from '../../contract/common.ts'
import { notFound } from '../../contract/errors.ts'
import { parseJson } from '../../contract/json.ts'
import type { Receipt, ReceiptClaims, Use } from '../../contract/receipts.ts'
import { maskSecrets } from '../../core/proof/mask.ts'
import type { Context } from '../context.ts'
import { type Call, Prisma, type Receipt as ReceiptRow } from '../db/prisma/client.ts'
import { type Actor, visibleTo } from './actor.ts'
import { type PageQuery, readIdCursor, readTimeCursor, timeCursor, toPage } from './paging.ts'

const USES_IN_A_LIST = 50
export const USES_IN_A_RECEIPT = 1000

/** The requests that two people approved, with this person first. Receipts and events are filed under the second. */
export const approvedFirstBy = (personId: string): Prisma.Sql => Prisma.sql`
  SELECT DISTINCT g.request_id FROM audit_events a JOIN grants g ON g.request_id = a.request_id
  WHERE a.person_id = ${personId} AND a.type = 'request.approval_added'
    AND jsonb_array_length(g.signers) > 1 AND g.signers #>> '{0,person,id}' = ${personId}`

type Uses = Page<Use> & { count: number }

export function presentUse({ at, call }: { at: Date; call: Call }): Use {
  return {
    call_id: call.callId,
    tool: call.tool,
    summary: call.summary,
    scopes: call.scopes,
    action_digest: call.actionDigest,
    pushes: call.pushes ? parseJson(call.pushes) : undefined,
    at: at.toISOString(),
    outcome: call.outcome,
    ok: call.outcome === null ? null : call.outcome === 'ok',
    error: maskSecrets(call.error),
    finished_at: call.finishedAt?.toISOString() ?? null,
  }
}

/** One page of uses for each matching grant, by the grant's id. */
async function readUses(ctx: Context, where: Prisma.GrantWhereInput, query: PageQuery): Promise<Map<string, Uses>> {
  const after = readTimeCursor(query.cursor)
  const grants = await ctx.db.grant.findMany({
    where,
    select: {
      id: true,
      useCount: true,
      uses: {
        where: after && { at: { gte: after.at }, NOT: { at: after.at, callRowId: { lte: after.id } } },
        orderBy: [{ at: 'asc' }, { callRowId: 'asc' }],
        take: query.limit + 1,
        include: { call: true },
      },
    },
  })
  return new Map(
    grants.map(({ id, useCount, uses }) => {
      const rows = uses.map((use) => ({ ...use, id: use.callRowId }))
      return [id, { ...toPage(rows, query.limit, presentUse, timeCursor), count: useCount }]
    }),
  )
}

export async function listUses(ctx: Context, actor: Actor, grantId: string, query: PageQuery): Promise<Page<Use>> {
  const uses = (await readUses(ctx, { id: grantId, ...visibleTo(actor) }, query)).get(grantId)
  if (!uses) throw notFound('grant', grantId)
  return { items: uses.items, next_cursor: uses.next_cursor }
}

async function presenterFor(ctx: Context, rows: ReceiptRow[], limit: number): Promise<(row: ReceiptRow) => Receipt> {
  const usesByGrant = await readUses(ctx, { id: { in: rows.flatMap((row) => row.grantId ?? []) } }, { limit })
  return (row) => {
    const claims = decodeJwt<ReceiptClaims>(row.jws)
    const uses = usesByGrant.get(row.grantId ?? '')
    return {
      ...claims,
      agent_id: claims.agent.id,
      jws: row.jws,
      shown: row.shown === null ? null : parseJson(row.shown),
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
  /** The only receipts to take, as a query of their ids. */
  found?: Prisma.Sql,
): Promise<Page<Receipt>> {
  const { sql } = Prisma
  const { person_id, request_id, limit } = query
  const cursor = readIdCursor(query.cursor)
  const shared = person_id ? await ctx.sql<{ request_id: string }>`${approvedFirstBy(person_id)}` : []
  const conditions = [
    ...visibleTo(actor, query.agent_id).AND.map(({ agentId }) => sql`agent_id = ${agentId}`),
    cursor && sql`id < ${cursor}`,
    request_id && sql`request_id = ${request_id}`,
    person_id && sql`(person_id = ${person_id} OR request_id = ANY(${shared.map((row) => row.request_id)}::text[]))`,
    found && sql`id IN (${found})`,
  ].flatMap((condition) => condition || [])
  const page = await ctx.sql<{ id: string }>`
    SELECT id FROM receipts WHERE ${Prisma.join([sql`true`, ...conditions], ' AND ')} ORDER BY id DESC LIMIT ${limit + 1}`
  const rows = await ctx.db.receipt.findMany({
    where: { id: { in: page.map(({ id }) => id) } },
    orderBy: { id: 'desc' },
  })
  return toPage(rows, query.limit, await presenterFor(ctx, rows, USES_IN_A_LIST))
}
