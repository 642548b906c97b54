import { invalidField, parseInput } from '../../../contract/errors.ts'
import { emailSchema, type Person } from '../../../contract/people.ts'
import type { Context } from '../../context.ts'
import { actorOf, type PersonActor, SYSTEM } from '../actor.ts'
import { transact } from '../transaction.ts'
import { setPassword } from './accounts.ts'
import { markDevice } from './devices.ts'
import { endAccess } from './end-access.ts'
import { createLink, findOpenLink, spendLink, withdrawLinks } from './links.ts'
import { deactivated, lockPeople } from './lock.ts'
import { hashNewPassword } from './new-password.ts'
import { loadPerson, loadPersonByEmail, presentPerson } from './read.ts'
import { type Origin, withPassword } from './sign-in.ts'
import { confirmPerson } from './unconfirmed.ts'

const RESET_SECONDS = 3600

/** For the host's operator. It replaces any earlier link, and changes nothing else until it is used. */
export async function createResetLink(ctx: Context, address: string): Promise<string> {
  const email = parseInput(emailSchema, address)
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    const person = await loadPersonByEmail(tx.db, email)
    if (!person.active) throw deactivated()
    await withdrawLinks(tx, 'reset', email)
    const { link, url } = await createLink(tx, 'reset', RESET_SECONDS, { email })
    tx.audit({ type: 'person.reset_offered', actor: SYSTEM, personId: person.id, data: { link_id: link.id } })
    return url
  })
}

export async function resetPassword(ctx: Context, token: string, password: string): Promise<Person> {
  // Hashing is costly on purpose, so it is not done for a caller with no link.
  const email = (await findOpenLink(ctx.db, 'reset', token, ctx.now())).email ?? ''
  const hash = await hashNewPassword(password, email)
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    const link = await spendLink(tx, 'reset', token)
    // A restore withdraws all links, so by making this one the operator has confirmed the person since.
    await confirmPerson(tx, email)
    const person = await tx.db.person.findUniqueOrThrow({ where: { email } })
    await setPassword(tx, person, hash)
    await endAccess(tx, actorOf(person), person)
    tx.audit({ type: 'person.password_changed', actor: actorOf(person), data: { link_id: link.id } })
    return presentPerson(person, tx.now)
  })
}

/** `mark` takes the place of the browser's earlier one, which ends with the old password. */
export async function changePassword(
  ctx: Context,
  actor: PersonActor,
  input: { current_password: string; password: string },
  origin: Origin,
): Promise<{ person: Person; mark: string }> {
  const { email } = await loadPerson(ctx.db, actor, 'me')
  const hash = await hashNewPassword(input.password, email)
  const credentials = { email, password: input.current_password }
  return withPassword(ctx, credentials, {
    origin: { ...origin, device: 'signed in' },
    wrong: invalidField('current_password', 'This is not your current password.'),
    work: async (tx, person) => {
      await setPassword(tx, person, hash)
      await endAccess(tx, actor, person, actor.credentialId)
      tx.audit({ type: 'person.password_changed', actor })
      return { person: presentPerson(person, tx.now), mark: markDevice(hash) }
    },
  })
}
