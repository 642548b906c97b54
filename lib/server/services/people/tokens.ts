import type { Credentials, IssuedToken, createToken as operation, Token } from '../../../contract/accounts.ts'
import type { Page } from '../../../contract/common.ts'
import { notFound } from '../../../contract/errors.ts'
import type { BodyOf } from '../../../contract/operation.ts'
import type { Context } from '../../context.ts'
import type { Token as TokenRow } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import { hashSecret, newSecret, TOKEN_PREFIX } from '../../secrets.ts'
import { actorOf, type PersonActor } from '../actor.ts'
import { forgetBrowsers } from '../channels/change.ts'
import { newestFirst, type PageQuery, toPage } from '../paging.ts'
import { type Tx, transact } from '../transaction.ts'
import { lockPeopleAs } from './lock.ts'
import { type Origin, withPassword } from './sign-in.ts'

const present = ({ id, name, hint, createdAt, expiresAt }: TokenRow): Token => ({
  id,
  name,
  hint,
  created_at: createdAt.toISOString(),
  expires_at: expiresAt?.toISOString() ?? null,
})

type NewToken = BodyOf<typeof operation>

export async function issueToken(tx: Tx, actor: PersonActor, { name, ttl_seconds }: NewToken): Promise<IssuedToken> {
  const expiresAt = ttl_seconds === null ? null : new Date(tx.now.getTime() + ttl_seconds * 1000)
  const { text, hash, hint } = newSecret(TOKEN_PREFIX)
  const row = await tx.db.token.create({
    data: { id: newId('tok'), personId: actor.id, name, hash, hint, createdAt: tx.now, expiresAt },
  })
  tx.audit({ type: 'token.created', actor, data: { token_id: row.id, name, expires_at: present(row).expires_at } })
  tx.notify('token', row.id)
  return { ...present(row), token: text }
}

export function createToken(ctx: Context, caller: PersonActor, input: NewToken): Promise<IssuedToken> {
  return transact(ctx, async (tx) => issueToken(tx, await lockPeopleAs(tx, caller), input))
}

export async function logIn(
  ctx: Context,
  input: Credentials & NewToken & { previous_token?: string | undefined },
  origin: Origin,
): Promise<IssuedToken> {
  const where = { hash: hashSecret(input.previous_token ?? ''), revokedAt: null, person: { email: input.email } }
  // All tokens share one count, since a token can make more of them.
  const device = (await ctx.db.token.count({ where })) > 0 ? 'has a token' : undefined
  return withPassword(ctx, input, {
    origin: { ...origin, device },
    work: (tx, person) => issueToken(tx, actorOf(person), input),
  })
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
  for (const row of rows) {
    tx.audit({ type: 'token.revoked', actor, personId, data: { token_id: row.id, name: row.name } })
    tx.notify('token', row.id)
  }
  await forgetBrowsers(tx, actor, { credentialId: { in: rows.map((row) => row.id) } })
}

export function revokeToken(ctx: Context, actor: PersonActor, id: string): Promise<Token> {
  return transact(ctx, async (tx) => {
    await lockPeopleAs(tx, actor)
    const row = await tx.db.token.findUnique({ where: { id, personId: actor.id } })
    if (!row) throw notFound('token of yours', id)
    await withdrawTokens(tx, actor, actor.id, id)
    return present(row)
  })
}
