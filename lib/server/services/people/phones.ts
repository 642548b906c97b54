import type { Page } from '../../../contract/common.ts'
import { BeckonError, notFound } from '../../../contract/errors.ts'
import type { Output } from '../../../contract/operation.ts'
import type * as operations from '../../../contract/phones.ts'
import type { Phone } from '../../../contract/phones.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import type { SignIn } from '../../db/prisma/client.ts'
import { actorOf, type PersonActor } from '../actor.ts'
import { newestFirst, type PageQuery, toPage } from '../paging.ts'
import { transact } from '../transaction.ts'
import { endSignIns } from './end-sign-ins.ts'
import { createLink, findOpenLink, spendLink, withdrawLinks } from './links.ts'
import { lockPeople, lockPeopleAs } from './lock.ts'
import { withdrawPasskeys } from './passkeys.ts'
import { loadPerson } from './read.ts'
import { startSignIn } from './sign-in.ts'

// A paired phone is a sign-in with a name. `lib/server/http/phones.ts` says what it may do.

const PAIRING_SECONDS = 300

async function presenter(db: Db, personId: string, currentId: string | undefined): Promise<(row: SignIn) => Phone> {
  const channels = await db.channel.findMany({ where: { kind: 'push', personId, enabled: true } })
  return ({ id, phoneName, createdAt, expiresAt }) => ({
    id,
    name: phoneName ?? '',
    paired_at: createdAt.toISOString(),
    expires_at: expiresAt.toISOString(),
    notified: channels.some(({ credentialId }) => credentialId === id),
    current: id === currentId,
  })
}

/** It replaces the person's earlier code. */
export function startPairing(ctx: Context, caller: PersonActor): Promise<Output<typeof operations.startPairing>> {
  // A phone would outlive a token that paired it.
  if (caller.via !== 'browser')
    throw new BeckonError('forbidden', 'A token cannot pair a phone. Sign in, and open Settings → Account.')
  return transact(ctx, async (tx) => {
    const { email } = await loadPerson(tx.db, await lockPeopleAs(tx, caller), 'me')
    await withdrawLinks(tx, 'pairing', email)
    const { link, url } = await createLink(tx, 'pairing', PAIRING_SECONDS, { email })
    return { url, expires_at: link.expiresAt.toISOString() }
  })
}

export function withdrawPairing(ctx: Context, caller: PersonActor): Promise<Record<string, never>> {
  return transact(ctx, async (tx) => {
    const { email } = await loadPerson(tx.db, await lockPeopleAs(tx, caller), 'me')
    await withdrawLinks(tx, 'pairing', email)
    return {}
  })
}

export async function pairPhone(ctx: Context, token: string, name: string): Promise<{ phone: Phone; cookie: string }> {
  // A caller with no code does not get to queue for the lock.
  await findOpenLink(ctx.db, 'pairing', token, ctx.now())
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    const { email } = await spendLink(tx, 'pairing', token)
    const person = await tx.db.person.findUniqueOrThrow({ where: { email: email ?? '' } })
    const { id, cookie } = await startSignIn(tx, person, 'pairing')
    const row = await tx.db.signIn.update({ where: { id }, data: { phoneName: name } })
    tx.audit({ type: 'person.phone_paired', actor: actorOf(person), data: { phone_id: id, name } })
    tx.notify('person', person.id)
    return { phone: (await presenter(tx.db, person.id, id))(row), cookie }
  })
}

export async function listPhones(ctx: Context, actor: PersonActor, query: PageQuery): Promise<Page<Phone>> {
  const { after, page } = newestFirst(query)
  const rows = await ctx.db.signIn.findMany({ where: { userId: actor.id, method: 'pairing', ...after }, ...page })
  return toPage(rows, query.limit, await presenter(ctx.db, actor.id, actor.credentialId))
}

export function revokePhone(ctx: Context, actor: PersonActor, id: string): Promise<Phone> {
  return transact(ctx, async (tx) => {
    await lockPeopleAs(tx, actor)
    const row = await tx.db.signIn.findUnique({ where: { id, userId: actor.id, method: 'pairing' } })
    if (!row) throw notFound('phone of yours', id)
    await endSignIns(tx, actor, { id })
    // Else whoever has the phone could sign in again.
    for (const passkey of await tx.db.passkey.findMany({ where: { phoneId: id } }))
      await withdrawPasskeys(tx, actor, actor.id, passkey.id)
    const phone = (await presenter(tx.db, actor.id, actor.credentialId))(row)
    tx.audit({ type: 'person.phone_revoked', actor, data: { phone_id: id, name: phone.name } })
    tx.notify('person', actor.id)
    return phone
  })
}
