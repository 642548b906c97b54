import { z } from 'zod'
import { emailSchema, shortNameSchema } from '../../../contract/people.ts'
import type { OidcRefusal } from '../../../contract/sign-in-methods.ts'
import type { Context } from '../../context.ts'
import type { Person as PersonRow } from '../../db/prisma/client.ts'
import { hashSecret } from '../../secrets.ts'
import { type Tx, transact } from '../transaction.ts'
import { joinWith } from './invitations.ts'
import { stillOpen } from './links.ts'
import { lockPeople } from './lock.ts'
import type { Arrival } from './oidc-provider.ts'
import { startSignIn } from './sign-in.ts'

/** An invitation that names the address needs no link. One that names none is good only to whoever holds its link. */
async function join(tx: Tx, email: string, { invitation, name }: Arrival): Promise<PersonRow | OidcRefusal> {
  const link = await tx.db.link.findFirst({
    where: { kind: 'invitation', ...stillOpen(tx.now), ...(invitation ? { hash: hashSecret(invitation) } : { email }) },
    orderBy: { id: 'desc' },
  })
  if (!link) return 'uninvited'
  if (link.email && link.email !== email) return 'other_address'
  await tx.db.link.update({ where: { id: link.id }, data: { usedAt: tx.now } })
  tx.notify('invitation', link.id)
  const shown = shortNameSchema.safeParse(name).data ?? email.slice(0, Math.min(email.indexOf('@'), 64))
  return joinWith(tx, link, { name: shown, email, passwordHash: null })
}

/** Signs in whom the provider vouched for, if they have an account or an invitation. */
export async function signInWithOidc(ctx: Context, arrival: Arrival): Promise<{ cookie: string } | OidcRefusal> {
  if (!arrival.verified) return 'unverified'
  // Checked before its case is folded: the Kelvin sign would fold into somebody else's "k".
  const email = z.email().pipe(emailSchema).safeParse(arrival.email).data
  if (!email) return 'uninvited'
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    const person = (await tx.db.person.findUnique({ where: { email } })) ?? (await join(tx, email, arrival))
    if (typeof person === 'string') return person
    if (!person.active) return 'deactivated'
    return person.unconfirmed ? 'unconfirmed' : startSignIn(tx, person, 'oidc')
  })
}
