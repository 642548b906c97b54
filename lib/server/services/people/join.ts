import type { Role } from '../../../contract/common.ts'
import { invalidField } from '../../../contract/errors.ts'
import type { NewEventData } from '../../../contract/events.ts'
import type { Person as PersonRow } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import type { Tx } from '../transaction.ts'
import { setPassword } from './accounts.ts'
import { actorOf } from './read.ts'

type Joined = Omit<NewEventData<'person.joined'>, keyof Newcomer>

interface Newcomer {
  name: string
  email: string
  passwordHash: string
  role: Role
  authority: string[]
}

export async function requireFreeEmail(tx: Tx, email: string): Promise<void> {
  if (await tx.db.person.findUnique({ where: { email } }))
    throw invalidField('email', 'Someone with this address has already joined.')
}

/** `how` goes into the audit event. */
export async function addPerson(tx: Tx, { passwordHash, ...fields }: Newcomer, how: Joined): Promise<PersonRow> {
  await requireFreeEmail(tx, fields.email)
  const person = await tx.db.person.create({ data: { id: newId('per'), ...fields, createdAt: tx.now } })
  await setPassword(tx, person, passwordHash)
  tx.audit({ type: 'person.joined', actor: actorOf(person), scopes: fields.authority, data: { ...fields, ...how } })
  tx.notify('person', person.id)
  return person
}
