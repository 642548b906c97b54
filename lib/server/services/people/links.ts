import type { inspectLink as inspection, LinkKind } from '../../../contract/accounts.ts'
import { BeckonError } from '../../../contract/errors.ts'
import type { Output } from '../../../contract/operation.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import type { Link } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import { hashSecret, newSecret } from '../../secrets.ts'
import type { Tx } from '../transaction.ts'

const LINK_PREFIX = 'bk_link_'

const KINDS: Record<LinkKind, { page: string; noun: string; mend: string }> = {
  setup: { page: '/setup', noun: 'set-up link', mend: 'Until there is an admin, Beckon prints one at each start.' },
  invitation: { page: '/invite', noun: 'invitation', mend: 'Ask an admin for a new one.' },
  reset: { page: '/reset', noun: 'reset link', mend: 'Ask the operator of this Beckon for a new one.' },
  pairing: { page: '/pair', noun: 'pairing code', mend: 'Make a new one on your computer, under Settings → Account.' },
}

type LinkDetails = Partial<Pick<Link, 'email' | 'role' | 'authority' | 'createdById'>>

/** Only the hash of a link's token is kept, so `url` can be shown just this once. */
export async function createLink(
  tx: Tx,
  kind: LinkKind,
  ttlSeconds: number,
  details: LinkDetails = {},
): Promise<{ link: Link; url: string }> {
  const { text, hash } = newSecret(LINK_PREFIX)
  const expiresAt = new Date(tx.now.getTime() + ttlSeconds * 1000)
  const link = await tx.db.link.create({
    data: { id: newId('lnk'), kind, hash, createdAt: tx.now, expiresAt, ...details },
  })
  return { link, url: `${tx.ctx.publicUrl}${KINDS[kind].page}?token=${text}` }
}

export const stillOpen = (now: Date): { usedAt: null; revokedAt: null; expiresAt: { gt: Date } } => ({
  usedAt: null,
  revokedAt: null,
  expiresAt: { gt: now },
})

export async function findOpenLink(db: Db, kind: LinkKind, token: string, now: Date): Promise<Link> {
  const { noun, mend } = KINDS[kind]
  const link = await db.link.findUnique({ where: { kind, hash: hashSecret(token) } })
  if (!link) throw new BeckonError('not_found', `This ${noun} is not valid. Check that you copied all of it. ${mend}`)
  if (link.usedAt)
    throw new BeckonError(
      'conflict',
      `This ${noun} has already been used. ${kind === 'pairing' ? mend : 'Sign in instead.'}`,
    )
  if (link.revokedAt) throw new BeckonError('conflict', `This ${noun} has been withdrawn. ${mend}`)
  if (link.expiresAt <= now) throw new BeckonError('conflict', `This ${noun} has expired. ${mend}`)
  return link
}

/** Call it after `lockPeople`, so that a link cannot be used twice. */
export async function spendLink(tx: Tx, kind: LinkKind, token: string): Promise<Link> {
  const { id } = await findOpenLink(tx.db, kind, token, tx.now)
  if (kind === 'invitation') tx.notify(kind, id)
  return tx.db.link.update({ where: { id }, data: { usedAt: tx.now } })
}

export async function withdrawLinks(tx: Tx, kind: 'reset' | 'pairing', email: string): Promise<void> {
  await tx.db.link.updateMany({ where: { kind, email, ...stillOpen(tx.now) }, data: { revokedAt: tx.now } })
}

export async function inspectLink(ctx: Context, kind: LinkKind, token: string): Promise<Output<typeof inspection>> {
  const { email, role, createdById } = await findOpenLink(ctx.db, kind, token, ctx.now())
  const inviter = createdById ? await ctx.db.person.findUnique({ where: { id: createdById } }) : null
  return { email, role, invited_by: inviter?.name ?? null }
}
