import { type NewAccount, newAccountSchema, TOKEN_SECONDS } from '../../../contract/accounts.ts'
import { DAY_SECONDS } from '../../../contract/common.ts'
import { BeckonError, parseInput } from '../../../contract/errors.ts'
import type { Person } from '../../../contract/people.ts'
import type { Context } from '../../context.ts'
import type { Person as PersonRow } from '../../db/prisma/client.ts'
import { actorOf } from '../actor.ts'
import { type Tx, transact } from '../transaction.ts'
import { addPerson } from './accounts.ts'
import { createLink, findOpenLink } from './links.ts'
import { lockPeople } from './lock.ts'
import { hashNewPassword } from './new-password.ts'
import { presentPerson } from './read.ts'
import { issueToken } from './tokens.ts'

async function addFirstAdmin(tx: Tx, { name, email }: NewAccount, passwordHash: string): Promise<PersonRow> {
  if ((await tx.db.person.count()) > 0)
    throw new BeckonError('conflict', 'This Beckon already has an admin. Sign in, or ask them for an invitation.')
  await tx.db.link.updateMany({ where: { kind: 'setup' }, data: { usedAt: tx.now } })
  return addPerson(tx, { name, email, passwordHash, role: 'admin', authority: ['*'] }, { first_admin: true })
}

/** For the host's operator: the first admin and a personal token, with no browser. */
export async function createFirstAdmin(ctx: Context, input: NewAccount): Promise<{ token: string }> {
  const account = parseInput(newAccountSchema, input)
  const hash = await hashNewPassword(account.password, account.email)
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    const admin = await addFirstAdmin(tx, account, hash)
    const { token } = await issueToken(tx, actorOf(admin), { name: 'beckon init', ttl_seconds: TOKEN_SECONDS })
    return { token }
  })
}

/** Null once there is an admin. Earlier links stay good, since other processes may have just printed them. */
export function createSetupLink(ctx: Context): Promise<string | null> {
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    return (await tx.db.person.count()) > 0 ? null : (await createLink(tx, 'setup', DAY_SECONDS)).url
  })
}

export async function completeSetup(ctx: Context, token: string, account: NewAccount): Promise<Person> {
  await findOpenLink(ctx.db, 'setup', token, ctx.now())
  const hash = await hashNewPassword(account.password, account.email)
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    return presentPerson(await addFirstAdmin(tx, account, hash), tx.now)
  })
}
