import { randomBytes } from 'node:crypto'
import type { JsonObject } from '../../../contract/common.ts'
import { BeckonError } from '../../../contract/errors.ts'
import type { Assertion } from '../../../contract/passkeys.ts'
import { challengeOf, checkAssertion } from '../../../core/proof/passkey.ts'
import type { Context } from '../../context.ts'
import type { Passkey } from '../../db/prisma/client.ts'
import type { Draft, PersonActor, Touch } from '../actor.ts'
import { CHALLENGE_MS, hostOf, keepChallenge, spendChallenge } from './challenges.ts'
import type { PasskeyNeeded } from './require.ts'

type Asked = { nonce: string; drafts: Draft[] }

/** Where a touch is asked for, and the one thing that it is good for. */
interface Occasion {
  origin: string
  purpose: string
}

const digestsOf = (drafts: Draft[]): string[] => drafts.map(({ digest }) => digest)

/** WebAuthn's request options. With no `passkeys`, the browser offers any that it has for this host. */
export async function askForTouch(
  ctx: Context,
  { origin, purpose }: Occasion,
  passkeys: Passkey[] = [],
  drafts: Draft[] = [],
): Promise<JsonObject> {
  const { generateAuthenticationOptions } = await import('@simplewebauthn/server')
  const nonce = randomBytes(16).toString('base64url')
  const options = await generateAuthenticationOptions({
    rpID: hostOf(ctx, origin),
    challenge: new Uint8Array(Buffer.from(challengeOf({ nonce, digests: digestsOf(drafts) }), 'base64url')),
    allowCredentials: passkeys.map(({ credentialId, transports }) => ({
      id: credentialId,
      transports: transports as never,
    })),
    userVerification: 'required',
    timeout: CHALLENGE_MS,
  })
  await keepChallenge(ctx, options.challenge, purpose, { nonce, drafts } satisfies Asked)
  return { ...options }
}

/** The refusal as a browser gets it: with a challenge, or with what to do if they have no passkey for this host. */
export async function withChallenge(
  ctx: Context,
  actor: PersonActor,
  occasion: Occasion,
  { message, required, drafts }: PasskeyNeeded,
): Promise<BeckonError> {
  const host = new URL(occasion.origin).hostname
  const all = await ctx.db.passkey.findMany({ where: { personId: actor.id } })
  const here = all.filter((passkey) => passkey.host === host)
  if (here.length > 0) {
    const passkey = { options: await askForTouch(ctx, occasion, here, drafts), required }
    return new BeckonError('passkey_required', message, [], { passkey })
  }
  const hosts = [...new Set(all.map((passkey) => passkey.host))].join(' or ')
  const mend = hosts ? `Open Beckon at ${hosts}, or add one` : 'Add one'
  return new BeckonError(
    'passkey_required',
    `This takes a passkey, and you have none for ${host}. ${mend} under Settings → Account.`,
  )
}

/** Checks an answer to `askForTouch`, from any passkey or from one of `personId`'s. */
export async function takeTouch(
  ctx: Context,
  { origin, purpose }: Occasion,
  assertion: Assertion,
  personId?: string,
): Promise<{ touch: Touch; passkey: Passkey }> {
  const now = ctx.now()
  const { nonce, drafts } = (await spendChallenge<Asked>({ db: ctx.db, now }, assertion, purpose)).data
  const passkey = await ctx.db.passkey.findFirst({
    where: { credentialId: assertion.id, personId, host: hostOf(ctx, origin) },
  })
  if (!passkey)
    throw new BeckonError(
      'passkey_required',
      'Beckon does not know this passkey. It may have been removed. Use another.',
    )
  const { authenticatorData, clientDataJSON, signature: bytes } = assertion.response
  const signature = {
    public_key: passkey.publicKey,
    origin,
    nonce,
    digests: digestsOf(drafts),
    authenticator_data: authenticatorData,
    client_data_json: clientDataJSON,
    signature: bytes,
  }
  // A passkey answers every port of its host, and an agent's own server could be on another.
  const atHome = origin === passkey.origin || origin === new URL(ctx.publicUrl).origin
  const counter = atHome ? await checkAssertion(signature, Number(passkey.counter)) : null
  if (counter === null)
    throw new BeckonError('passkey_required', `The passkey’s signature was refused. Try again at ${passkey.origin}`)
  await ctx.db.passkey.updateMany({ where: { id: passkey.id }, data: { counter, lastUsedAt: now } })
  return { touch: { signature, drafts }, passkey }
}
