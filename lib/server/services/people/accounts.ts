import { verifyPassword } from 'better-auth/crypto'
import { invalidField } from '../../../contract/errors.ts'
import type { NewEventData } from '../../../contract/events.ts'
import type { Db } from '../../db/database.ts'
import type { Person as PersonRow } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import { actorOf } from '../actor.ts'
import type { Tx } from '../transaction.ts'
import { forgetAttempts } from './attempts.ts'

/** What better-auth calls an account that has a password. */
const PROVIDER = 'credential'

/** Well-formed, so that an unknown address takes as long to refuse as a wrong password. */
const NOBODYS_HASH = `${'0'.repeat(32)}:${'0'.repeat(128)}`

export async function findPasswordHash(db: Db, email: string): Promise<string | null> {
  const account = await db.account.findFirst({ where: { providerId: PROVIDER, person: { email } } })
  return account?.password ?? null
}

export const passwordMatches = (hash: string | null, password: string): Promise<boolean> =>
  verifyPassword({ hash: hash ?? NOBODYS_HASH, password })

export async function setPassword(tx: Tx, person: PersonRow, hash: string): Promise<void> {
  const key = { userId: person.id, providerId: PROVIDER }
  await tx.db.account.upsert({
    where: { userId_providerId: key },
    create: { id: newId('acc'), ...key, accountId: person.id, password: hash },
    update: { password: hash },
  })
  await forgetAttempts(tx.db, person.email)
}

type Joined = Omit<NewEventData<'person.joined'>, keyof Newcomer>
type Newcomer = Pick<PersonRow, 'name' | 'email' | 'role' | 'authority'> & { passwordHash: string | null }

export async function requireFreeEmail(tx: Tx, email: string): Promise<void> {
  if (await tx.db.person.findUnique({ where: { email } }))
    throw invalidField('email', 'Someone with this address has already joined.')
}

/** `how` goes into the audit event. Someone who signs in another way needs no password. */
export async function addPerson(tx: Tx, { passwordHash, ...fields }: Newcomer, how: Joined): Promise<PersonRow> {
  await requireFreeEmail(tx, fields.email)
  const person = await tx.db.person.create({ data: { id: newId('per'), ...fields, createdAt: tx.now } })
  if (passwordHash) await setPassword(tx, person, passwordHash)
  tx.audit({ type: 'person.joined', actor: actorOf(person), scopes: fields.authority, data: { ...fields, ...how } })
  tx.notify('person', person.id)
  return person
}
