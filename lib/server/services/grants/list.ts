import type { Page } from '../../../contract/common.ts'
import { notFound } from '../../../contract/errors.ts'
import type { Grant, listGrants as operation } from '../../../contract/grants.ts'
import type { QueryOf } from '../../../contract/operation.ts'
import { grantExceptions, highRiskScopes } from '../../../core/decisions/grant-exceptions.ts'
import { either } from '../../../core/wording/grammar.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import { type Actor, visibleTo } from '../actor.ts'
import { newestFirst, toPage } from '../paging.ts'
import { activeAt, type DetailedGrant, GRANT_DETAILS, presentGrant } from '../records/grant.ts'
import { spellingsOf } from '../records/session.ts'
import { presentToolRule } from '../records/tool-rule.ts'

type GrantFilter = QueryOf<typeof operation>

/** Presents grants with what their own rows do not tell: when each was used up, and the team's exceptions. */
export async function describeGrants(db: Db, rows: DetailedGrant[], now: Date): Promise<Grant[]> {
  if (rows.length === 0) return []
  const grants = rows.map((row) => presentGrant(row, now))
  const usedUp = grants.filter(({ status }) => status === 'used_up').map(({ id }) => id)
  const lastUses = await db.grantUse.groupBy({
    by: ['grantId'],
    where: { grantId: { in: usedUp } },
    _max: { at: true },
  })
  const endOf = new Map(lastUses.map(({ grantId, _max }) => [grantId, _max.at?.toISOString()]))
  const { twoPersonScopes, toolRules } = await db.team.findFirstOrThrow({ include: { toolRules: true } })
  const rules = { twoPersonScopes, toolRules: toolRules.map(presentToolRule) }
  return grants.map((grant, index) => {
    if (grant.status !== 'active') return { ...grant, ended_at: endOf.get(grant.id) ?? grant.ended_at }
    const found = grant.granted_by.length < 2 && grantExceptions(grant.scopes, rules)
    const { exceptions = [], suspended = false } = found || {}
    const unsigned = rows[index]?.lacksPasskey ? highRiskScopes(grant.scopes) : []
    if (unsigned.length > 0)
      exceptions.push(`Does not cover ${either(new Set(unsigned))}: it was given without a passkey.`)
    return exceptions.length > 0 ? { ...grant, exceptions, suspended } : grant
  })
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
  const { items, next_cursor } = toPage(rows, filter.limit, (row) => row)
  return { items: await describeGrants(ctx.db, items, now), next_cursor }
}

export async function findGrant(db: Db, actor: Actor, id: string): Promise<DetailedGrant> {
  const grant = await db.grant.findFirst({ where: { id, ...visibleTo(actor) }, include: GRANT_DETAILS })
  if (!grant) throw notFound('grant', id)
  return grant
}

export async function getGrant(ctx: Context, actor: Actor, id: string): Promise<Grant> {
  const [grant] = await describeGrants(ctx.db, [await findGrant(ctx.db, actor, id)], ctx.now())
  return grant as Grant
}
