import { type JsonObject, MINUTE_MS } from '../../../contract/common.ts'
import { BeckonError, invalidField, messageOf } from '../../../contract/errors.ts'
import type { BodyOf } from '../../../contract/operation.ts'
import type { addPasskey as operation, Passkey } from '../../../contract/passkeys.ts'
import type { Context } from '../../context.ts'
import { newId } from '../../ids.ts'
import type { PersonActor } from '../actor.ts'
import { CHALLENGE_MS, hostOf, keepChallenge, spendChallenge } from '../passkeys/challenges.ts'
import { isPasskeyRequired, PasskeyNeeded } from '../passkeys/require.ts'
import { type Tx, transact } from '../transaction.ts'
import { lockPeopleAs } from './lock.ts'
import { hashCode } from './passkey-codes.ts'
import { aboutPasskey, presentPasskey } from './passkeys.ts'
import { loadPerson } from './read.ts'

const MOST_PASSKEYS = 20
const FRESH_MS = 30 * MINUTE_MS

/** What lets a person add a passkey. */
type Warrant = { by: 'passkey' } | { by: 'code'; hash: string } | { by: 'sign_in' }

const purposeFor = (actor: PersonActor, origin: string): string => `add ${actor.credentialId} ${origin}`

/** A sign-in alone adds only a first passkey, and none that a requirement would rest on. */
async function requireFirst(tx: Tx, actor: PersonActor, host: string): Promise<void> {
  const own = await tx.db.passkey.findMany({ where: { personId: actor.id } })
  if (own.some((passkey) => passkey.host === host))
    throw new PasskeyNeeded('Adding a passkey takes one that you have, or a code.')
  const refuse = (message: string): BeckonError => new BeckonError('passkey_required', message)
  if (own[0])
    throw refuse(
      `Adding one here takes a code. Make it at ${own[0].origin}, under Settings → Account → Add on another device.`,
    )
  if (actor.method === 'pairing')
    throw refuse(
      'A paired phone needs a code. Add a passkey on your computer first, then choose Add on another device.',
    )
  const standsIn = await tx.db.person.count({ where: { standInId: actor.id, passkeyRequired: true } })
  if (standsIn > 0 || (await isPasskeyRequired(tx.db, actor.id)))
    throw refuse(
      'A passkey is required of you, so your first takes a code. An admin makes it on your page under People.',
    )
  // A passkey outlasts a change of password, so a cookie that was left lying about must not make one.
  const fresh = {
    id: actor.credentialId,
    createdAt: { gt: new Date(tx.now.getTime() - FRESH_MS) },
  }
  if ((await tx.db.signIn.count({ where: fresh })) === 0)
    throw new BeckonError('forbidden', 'To add your first passkey, sign out and in again, which shows that it is you.')
}

async function requireWarrant(tx: Tx, actor: PersonActor, warrant: Warrant, host: string): Promise<void> {
  if (actor.method === undefined)
    throw new BeckonError('forbidden', 'A token cannot add a passkey. Sign in, and open Settings → Account.')
  const personId = actor.id
  if ((await tx.db.passkey.count({ where: { personId } })) >= MOST_PASSKEYS)
    throw new BeckonError('conflict', `A person has at most ${MOST_PASSKEYS} passkeys. Remove one first.`)
  if (warrant.by === 'sign_in') await requireFirst(tx, actor, host)
  if (
    warrant.by === 'code' &&
    !(await tx.db.passkeyCode.count({ where: { personId, hash: warrant.hash, expiresAt: { gt: tx.now } } }))
  )
    throw invalidField('code', 'This code is wrong, used, expired or someone else’s. Check it, or make a new one.')
}

/** WebAuthn's creation options. */
export async function beginPasskey(
  ctx: Context,
  actor: PersonActor,
  origin: string,
  code?: string,
): Promise<JsonObject> {
  const host = hostOf(ctx, origin)
  const warrant: Warrant = code
    ? { by: 'code', hash: hashCode(code) }
    : { by: actor.passkey?.touch ? 'passkey' : 'sign_in' }
  await transact(ctx, (tx) => requireWarrant(tx, actor, warrant, host))
  const { id, name, email } = await loadPerson(ctx.db, actor, 'me')
  const here = await ctx.db.passkey.findMany({ where: { personId: id, host } })
  const { generateRegistrationOptions } = await import('@simplewebauthn/server')
  const options = await generateRegistrationOptions({
    rpName: 'Beckon',
    rpID: host,
    userID: new TextEncoder().encode(id),
    userName: email,
    userDisplayName: name,
    timeout: CHALLENGE_MS,
    excludeCredentials: here.map(({ credentialId }) => ({ id: credentialId })),
    authenticatorSelection: { residentKey: 'required', userVerification: 'required' },
  })
  await keepChallenge(ctx, options.challenge, purposeFor(actor, origin), warrant, id)
  return { ...options }
}

export async function addPasskey(
  ctx: Context,
  caller: PersonActor,
  origin: string,
  { name, credential }: BodyOf<typeof operation>,
): Promise<Passkey> {
  const host = hostOf(ctx, origin)
  const { verifyRegistrationResponse } = await import('@simplewebauthn/server')
  // Its challenge is matched below, where it is spent.
  const { registrationInfo } = await verifyRegistrationResponse({
    response: { ...credential, clientExtensionResults: {} } as never,
    expectedChallenge: () => true,
    expectedOrigin: origin,
    expectedRPID: host,
  }).catch((error: unknown) => {
    throw invalidField('credential', `This passkey was refused: ${messageOf(error)}`)
  })
  if (!registrationInfo) throw invalidField('credential', 'This passkey could not be verified. Try again.')
  const { id: credentialId, publicKey, counter, transports } = registrationInfo.credential
  return transact(ctx, async (tx) => {
    const actor = await lockPeopleAs(tx, caller)
    const { data: warrant } = await spendChallenge<Warrant>(tx, credential, purposeFor(caller, origin))
    await requireWarrant(tx, caller, warrant, host)
    if (warrant.by === 'code') await tx.db.passkeyCode.delete({ where: { personId: actor.id } })
    if (await tx.db.passkey.count({ where: { credentialId } }))
      throw new BeckonError('conflict', 'This passkey has already been added.')
    const key = { credentialId, publicKey: Buffer.from(publicKey).toString('base64url'), counter, transports }
    const phoneId = caller.via === 'phone' ? caller.credentialId : null
    const row = await tx.db.passkey.create({
      data: { id: newId('pky'), personId: actor.id, name, host, origin, phoneId, ...key, createdAt: tx.now },
    })
    tx.audit({ type: 'person.passkey_added', actor, data: { ...aboutPasskey(row), by: warrant.by } })
    tx.notify('person', actor.id)
    return presentPasskey(row)
  })
}
