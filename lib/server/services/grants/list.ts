import type { Page } from '../../../contract/common.ts'
import { notFound } from '../../../contract/errors.ts'
import type { Grant } from '../../../contract/grants.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import { type Actor, visibleTo } from '../actor.ts'
import { newestFirst, type PageQuery, toPage } from '../paging.ts'
import { activeAt, type DetailedGrant, GRANT_DETAILS, presentGrant } from '../records/grant.ts'
import { spellingsOf } from '../records/session.ts'
import { describeGrants } from './describe.ts'

export interface GrantFilter extends PageQuery {
  agent_id?: string | undefined
  session?: string | undefined
  status?: 'active' | 'ended' | undefined
}

export async function listGrants(ctx: Context, actor: Actor, filter: GrantFilter): Promise<Page<Grant>> {
  const now = ctx.now()
  const { after, page } = newestFirst(filter)
  const active = activeAt(ctx.db, now)
  const rows = await ctx.db.grant.findMany({
    where: {
      AND: [
        after,
        visibleTo(actor, filter.agent_id),
        filter.session === undefined ? {} : { session: { name: { in: spellingsOf(filter.session) } } },
        { active, ended: { NOT: active }, all: {} }[filter.status ?? 'all'],
      ],
    },
    include: GRANT_DETAILS,
    ...page,
  })
  const { items, next_cursor } = toPage(rows, filter.limit, (row) => presentGrant(row, now))
  return { items: await describeGrants(ctx.db, items), next_cursor }
}

export async function findGrant(db: Db, actor: Actor, id: string): Promise<DetailedGrant> {
  const grant = await db.grant.findFirst({ where: { id, ...visibleTo(actor) }, include: GRANT_DETAILS })
  if (!grant) throw notFound('grant', id)
  return grant
}

export async function getGrant(ctx: Context, actor: Actor, id: string): Promise<Grant> {
  const grant = presentGrant(await findGrant(ctx.db, actor, id), ctx.now())
  return (await describeGrants(ctx.db, [grant]))[0] ?? grant
}
