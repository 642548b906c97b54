import type { Credentials, IssuedToken, Token } from '../../contract/accounts.ts'
import type { Page } from '../../contract/common.ts'
import { notFound } from '../../contract/errors.ts'
import type { Context } from '../../platform/context.ts'
import { newId } from '../../platform/ids.ts'
import type { Token as TokenRow } from '../../platform/prisma/client.ts'
import { newSecret, TOKEN_PREFIX } from '../../platform/secrets.ts'
import type { PersonActor } from '../actor.ts'
import { newestFirst, type PageQuery, toPage } from '../paging.ts'
import { changePeopleAs } from '../people/lock.ts'
import { actorOf } from '../people/read.ts'
import { withPassword } from '../people/sign-in.ts'
import { type Tx, transact } from '../transaction.ts'

const present = ({ id, name, hint, createdAt }: TokenRow): Token => ({
  id,
  name,
  hint,
  created_at: createdAt.toISOString(),
})

export async function issueToken(tx: Tx, actor: PersonActor, name: string): Promise<IssuedToken> {
  const { text, hash, hint } = newSecret(TOKEN_PREFIX)
  const row = await tx.db.token.create({
    data: { id: newId('tok'), personId: actor.id, name, hash, hint, createdAt: tx.now },
  })
  tx.audit({ type: 'token.created', actor, data: { token_id: row.id, name } })
  return { ...present(row), token: text }
}

export function createToken(ctx: Context, caller: PersonActor, name: string): Promise<IssuedToken> {
  return changePeopleAs(ctx, caller, (tx, actor) => issueToken(tx, actor, name))
}

export function logIn(ctx: Context, credentials: Credentials, name: string): Promise<IssuedToken> {
  return withPassword(ctx, credentials, { work: (tx, person) => issueToken(tx, actorOf(person), name) })
}

export async function listTokens(ctx: Context, actor: PersonActor, query: PageQuery): Promise<Page<Token>> {
  const { after, page } = newestFirst(query)
  const rows = await ctx.db.token.findMany({ where: { personId: actor.id, revokedAt: null, ...after }, ...page })
  return toPage(rows, query.limit, present)
}

/** Revokes one of a person's tokens, or without `id` all of them. */
export async function withdrawTokens(tx: Tx, actor: PersonActor, personId: string, id?: string): Promise<void> {
  const rows = await tx.db.token.updateManyAndReturn({
    where: { personId, id, revokedAt: null },
    data: { revokedAt: tx.now },
  })
  for (const row of rows)
    tx.audit({ type: 'token.revoked', actor, personId, data: { token_id: row.id, name: row.name } })
}

export function revokeToken(ctx: Context, actor: PersonActor, id: string): Promise<Token> {
  return transact(ctx, async (tx) => {
    const row = await tx.db.token.findUnique({ where: { id, personId: actor.id } })
    if (!row) throw notFound('token of yours', id)
    await withdrawTokens(tx, actor, actor.id, id)
    return present(row)
  })
}
