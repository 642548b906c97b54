import type { createInvitation as creation, Invitation, NewAccount } from '../../../contract/accounts.ts'
import type { Page, Role } from '../../../contract/common.ts'
import { BeckonError, invalidField, notFound } from '../../../contract/errors.ts'
import type { BodyOf } from '../../../contract/operation.ts'
import type { Person } from '../../../contract/people.ts'
import { DEFAULT_AUTHORITY } from '../../../core/scopes/scopes.ts'
import type { Context } from '../../context.ts'
import type { Link, Person as PersonRow } from '../../db/prisma/client.ts'
import { type PersonActor, requireAdmin } from '../actor.ts'
import { applyAuthorityChange } from '../grants/end.ts'
import { newestFirst, type PageQuery, toPage } from '../paging.ts'
import { requirePasskey } from '../passkeys/require.ts'
import { type Tx, transact } from '../transaction.ts'
import { addPerson, requireFreeEmail } from './accounts.ts'
import { createLink, findOpenLink, spendLink, stillOpen } from './links.ts'
import { lockPeople, lockPeopleAs } from './lock.ts'
import { hashNewPassword } from './new-password.ts'
import { presentPerson } from './read.ts'
import { readAuthority } from './scopes.ts'
import { requirePasswords } from './sign-in-methods.ts'

const kind = 'invitation'

const present = ({ id, email, role, authority, createdAt, expiresAt }: Link): Invitation => ({
  id,
  email,
  role: role as Role,
  authority,
  created_at: createdAt.toISOString(),
  expires_at: expiresAt.toISOString(),
})

export function createInvitation(
  ctx: Context,
  caller: PersonActor,
  { email, role, ttl_seconds, ...input }: BodyOf<typeof creation>,
): Promise<Invitation & { url: string }> {
  return transact(ctx, async (tx) => {
    const actor = await lockPeopleAs(tx, caller)
    requireAdmin(actor, 'invite people')
    const authority = readAuthority(input.authority ?? (role === 'auditor' ? [] : DEFAULT_AUTHORITY), 'authority')
    if (email) await requireFreeEmail(tx, email)
    await requirePasskey(tx, actor, 'invite people')
    const { link, url } = await createLink(tx, kind, ttl_seconds, { email, role, authority, createdById: actor.id })
    tx.audit({ type: 'invitation.created', actor, scopes: authority, data: present(link) })
    tx.notify('invitation', link.id)
    return { ...present(link), url }
  })
}

export async function listInvitations(ctx: Context, query: PageQuery): Promise<Page<Invitation>> {
  const { after, page } = newestFirst(query)
  const rows = await ctx.db.link.findMany({ where: { kind, ...stillOpen(ctx.now()), ...after }, ...page })
  return toPage(rows, query.limit, present)
}

export async function withdrawInvitations(
  tx: Tx,
  actor: PersonActor,
  which: { id: string } | { createdById: string },
): Promise<void> {
  const links = await tx.db.link.updateManyAndReturn({
    where: { kind, ...which, ...stillOpen(tx.now) },
    data: { revokedAt: tx.now },
  })
  for (const link of links) {
    tx.audit({ type: 'invitation.revoked', actor, data: present(link) })
    tx.notify('invitation', link.id)
  }
}

export function revokeInvitation(ctx: Context, caller: PersonActor, id: string): Promise<Invitation> {
  return transact(ctx, async (tx) => {
    const actor = await lockPeopleAs(tx, caller)
    requireAdmin(actor, 'revoke an invitation')
    const link = await tx.db.link.findUnique({ where: { kind, id } })
    if (!link) throw notFound(kind, id)
    if (link.usedAt)
      throw new BeckonError('conflict', 'Someone has already joined with this invitation. Deactivate them instead.')
    await withdrawInvitations(tx, actor, { id })
    return present(link)
  })
}

/** Adds the person whom a spent invitation lets in. */
export async function joinWith(
  tx: Tx,
  link: Link,
  account: { name: string; email: string; passwordHash: string | null },
): Promise<PersonRow> {
  const { id, role, authority } = present(link)
  const person = await addPerson(
    tx,
    { ...account, role, authority },
    { invitation_id: id, invited_by: link.createdById },
  )
  // The newcomer may be able to approve what nobody could.
  await applyAuthorityChange(tx)
  return person
}

export async function acceptInvitation(ctx: Context, token: string, account: NewAccount): Promise<Person> {
  const { name, email } = account
  const invited = await findOpenLink(ctx.db, kind, token, ctx.now())
  if (invited.email && invited.email !== email) throw invalidField('email', `This invitation is for ${invited.email}.`)
  await requirePasswords(ctx, ctx.db, email)
  const passwordHash = await hashNewPassword(account.password, email)
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    return presentPerson(await joinWith(tx, await spendLink(tx, kind, token), { name, email, passwordHash }), tx.now)
  })
}
