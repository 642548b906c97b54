// A code lets a person who is signed in add a passkey where none of theirs can vouch for it: at another host name,
// on another device, or after a loss. It is typed and not a link, so that it works at any address.

import { randomInt } from 'node:crypto'
import { DAY_MS, MINUTE_MS } from '../../../contract/common.ts'
import { parseInput } from '../../../contract/errors.ts'
import type { PasskeyCode } from '../../../contract/passkeys.ts'
import { emailSchema } from '../../../contract/people.ts'
import type { Context } from '../../context.ts'
import type { Person as PersonRow } from '../../db/prisma/client.ts'
import { hashSecret } from '../../secrets.ts'
import { type PersonActor, requireAdmin, SYSTEM } from '../actor.ts'
import { requireTouch } from '../passkeys/require.ts'
import { type Tx, transact } from '../transaction.ts'
import { deactivated, lockPeople, lockPeopleAs } from './lock.ts'
import { withdrawPasskeys } from './passkeys.ts'
import { loadPerson, loadPersonByEmail } from './read.ts'

/** Without those that look alike. Twelve of them are 59 bits. */
const LETTERS = '23456789ABCDEFGHJKMNPQRSTUVWXYZ'
const OWN_CODE_MS = 10 * MINUTE_MS

export const hashCode = (code: string): string => hashSecret(code.toUpperCase().replace(/[^\dA-Z]/g, ''))

async function issueCode(
  tx: Tx,
  actor: PersonActor | typeof SYSTEM,
  person: PersonRow,
  lost: boolean,
): Promise<PasskeyCode> {
  if (!person.active) throw deactivated()
  const personId = person.id
  if (lost) await withdrawPasskeys(tx, actor, personId)
  const group = (): string => Array.from({ length: 4 }, () => LETTERS[randomInt(LETTERS.length)]).join('')
  const code = [group(), group(), group()].join('-')
  const expiresAt = new Date(tx.now.getTime() + (actor.id === personId ? OWN_CODE_MS : DAY_MS))
  const data = { hash: hashCode(code), madeById: actor.id, expiresAt }
  await tx.db.passkeyCode.upsert({ where: { personId }, create: { personId, ...data }, update: data })
  tx.audit({ type: 'person.passkey_offered', actor, personId, data: { name: person.name, lost } })
  return { code, expires_at: expiresAt.toISOString() }
}

export function createPasskeyCode(ctx: Context, caller: PersonActor, id: string, lost: boolean): Promise<PasskeyCode> {
  return transact(ctx, async (tx) => {
    const actor = await lockPeopleAs(tx, caller)
    const person = await loadPerson(tx.db, actor, id)
    if (person.id !== actor.id) requireAdmin(actor, 'make a passkey code for someone else')
    requireTouch(tx, actor, 'make a passkey code')
    return issueCode(tx, caller, person, lost)
  })
}

/** For the host's operator, when no admin with a passkey can help. */
export async function resetPasskeys(ctx: Context, address: string): Promise<PasskeyCode> {
  const email = parseInput(emailSchema, address)
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    const person = await loadPersonByEmail(tx.db, email)
    return issueCode(tx, SYSTEM, person, true)
  })
}
