import type { Page } from '../../../contract/common.ts'
import { notFound } from '../../../contract/errors.ts'
import type { Use } from '../../../contract/receipts.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import type { Context } from '../../context.ts'
import type { Call, Prisma } from '../../db/prisma/client.ts'
import { type Actor, visibleTo } from '../actor.ts'
import { type PageQuery, readTimeCursor, timeCursor, toPage } from '../paging.ts'

export type Uses = Page<Use> & { count: number }

function presentUse({ at, call }: { at: Date; call: Call }): Use {
  return {
    call_id: call.callId,
    tool: call.tool,
    summary: call.summary,
    scopes: call.scopes,
    action_digest: call.actionDigest,
    at: at.toISOString(),
    outcome: call.outcome,
    ok: call.outcome === null ? null : call.outcome === 'ok',
    error: maskSecrets(call.error),
    finished_at: call.finishedAt?.toISOString() ?? null,
  }
}

/** One page of uses for each matching grant, by the grant's id. */
export async function readUses(
  ctx: Context,
  where: Prisma.GrantWhereInput,
  query: PageQuery,
): Promise<Map<string, Uses>> {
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
