import { BeckonError, notFound } from '../../../contract/errors.ts'
import type { Output } from '../../../contract/operation.ts'
import type { Passkey, Passkeys, getPublicPasskeys as publicKeys } from '../../../contract/passkeys.ts'
import { fingerprintOf } from '../../../core/proof/passkey.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import type { Passkey as PasskeyRow } from '../../db/prisma/client.ts'
import type { ActorOrSystem, PersonActor } from '../actor.ts'
import { applyPasskeyRequirement } from '../grants/end.ts'
import { isPasskeyRequired, requireTouch } from '../passkeys/require.ts'
import { type Tx, transact } from '../transaction.ts'
import { endSignIns } from './end-sign-ins.ts'
import { lockPeopleAs } from './lock.ts'
import { loadPerson } from './read.ts'

export const presentPasskey = ({ id, name, host, publicKey, createdAt, lastUsedAt }: PasskeyRow): Passkey => ({
  id,
  name,
  host,
  public_key: publicKey,
  fingerprint: fingerprintOf(publicKey),
  created_at: createdAt.toISOString(),
  last_used_at: lastUsedAt?.toISOString() ?? null,
})

export function aboutPasskey(row: PasskeyRow): { passkey_id: string; name: string; host: string; fingerprint: string } {
  const { id, name, host, fingerprint } = presentPasskey(row)
  return { passkey_id: id, name, host, fingerprint }
}

const passkeysOf = async (db: Db, personId: string): Promise<Passkey[]> =>
  (await db.passkey.findMany({ where: { personId }, orderBy: { id: 'asc' } })).map(presentPasskey)

export async function listPasskeys(ctx: Context, actor: PersonActor, id: string): Promise<Passkeys> {
  const person = await loadPerson(ctx.db, actor, id)
  return { items: await passkeysOf(ctx.db, person.id), required: person.passkeyRequired }
}

export async function getPublicPasskeys(
  ctx: Context,
  actor: PersonActor,
  id: string,
): Promise<Output<typeof publicKeys>> {
  const person = await loadPerson(ctx.db, actor, id)
  const passkeys = await passkeysOf(ctx.db, person.id)
  return {
    person: { id: person.id, name: person.name },
    passkeys: passkeys.map(({ name, host, public_key, fingerprint }) => ({ name, host, public_key, fingerprint })),
  }
}

/** Removes one of a person's passkeys, or without `id` all, and ends whatever a finder could have begun with them. */
export async function withdrawPasskeys(tx: Tx, actor: ActorOrSystem, personId: string, id?: string): Promise<void> {
  const rows = await tx.db.passkey.findMany({ where: { personId, id } })
  for (const row of rows) tx.audit({ type: 'person.passkey_removed', actor, personId, data: aboutPasskey(row) })
  await tx.db.passkey.deleteMany({ where: { personId, id } })
  await tx.db.passkeyCode.deleteMany({ where: { OR: [{ personId }, { madeById: personId }] } })
  await tx.db.passkeyChallenge.deleteMany({ where: { personId } })
  const own = actor.type === 'person' ? actor.credentialId : undefined
  await endSignIns(tx, actor, { userId: personId, method: 'passkey', id: { not: own } })
  tx.notify('person', personId)
}

export function removePasskey(ctx: Context, caller: PersonActor, id: string): Promise<Passkey> {
  return transact(ctx, async (tx) => {
    const actor = await lockPeopleAs(tx, caller)
    const own = await passkeysOf(tx.db, actor.id)
    const passkey = own.find((each) => each.id === id)
    if (!passkey) throw notFound('passkey of yours', id)
    if (own.length === 1 && (await isPasskeyRequired(tx.db, actor.id)))
      throw new BeckonError('conflict', 'This is your only passkey, and one is required of you. Add another first.')
    // Otherwise a cookie could remove them all, and add its own as the first.
    requireTouch(tx, actor, 'remove a passkey')
    await withdrawPasskeys(tx, caller, actor.id, id)
    return passkey
  })
}

/** Starting takes a touch too, so that nobody requires what they cannot give. */
export function requireOwnPasskey(ctx: Context, caller: PersonActor, required: boolean): Promise<Passkeys> {
  return transact(ctx, async (tx) => {
    const actor = await lockPeopleAs(tx, caller)
    const { id, name, passkeyRequired } = await loadPerson(tx.db, actor, 'me')
    if (required !== passkeyRequired) {
      requireTouch(tx, actor, `${required ? 'start' : 'stop'} requiring it`)
      await tx.db.person.update({ where: { id }, data: { passkeyRequired: required } })
      const changes = { passkey_required: { from: passkeyRequired, to: required } }
      tx.audit({ type: 'person.updated', actor, data: { name, changes } })
      tx.notify('person', id)
      await applyPasskeyRequirement(tx)
    }
    return { items: await passkeysOf(tx.db, id), required }
  })
}
