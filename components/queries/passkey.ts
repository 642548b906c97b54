import { type PublicKeyCredentialRequestOptionsJSON, startAuthentication } from '@simplewebauthn/browser'
import { readPreference } from '@/components/frame/preferences'
import { createListeners } from '@/components/ui/listeners'
import type { Caller } from '@/lib/client/transport.ts'
import type { JsonObject } from '@/lib/contract/common.ts'
import { BeckonError } from '@/lib/contract/errors.ts'
import { type Assertion, PASSKEY_HEADER, type Signing } from '@/lib/contract/passkeys.ts'
import type { PasskeyChallenge } from '@/lib/contract/problem.ts'

export type NextStep = 'again' | 'unsigned' | 'cancel'

/** Set while a touch has failed, and the person has yet to say what now. */
export const missedTouch = {
  ...createListeners(),
  current: null as { required: boolean; choose(step: NextStep): void } | null,
}

function askWhatNow(required: boolean): Promise<NextStep> {
  missedTouch.current?.choose('cancel')
  return new Promise((resolve) => {
    const choose = (step: NextStep): void => {
      missedTouch.current = null
      missedTouch.notify()
      resolve(step)
    }
    missedTouch.current = { required, choose }
    missedTouch.notify()
  })
}

/** Null if the person closed the prompt, or the device has no such passkey: browsers do not say which. */
export function touch(options: JsonObject): Promise<Assertion | null> {
  const optionsJSON = options as unknown as PublicKeyCredentialRequestOptionsJSON
  return startAuthentication({ optionsJSON }).catch(() => null)
}

async function answer({ options, required }: PasskeyChallenge): Promise<string> {
  for (;;) {
    const assertion = await touch(options)
    if (assertion) return JSON.stringify(assertion)
    const step = await askWhatNow(required)
    if (step === 'unsigned') return 'required' satisfies Signing
    if (step === 'cancel')
      throw new BeckonError('passkey_required', 'Your passkey did not sign it, so nothing was done.')
  }
}

const readSigning = (): Signing =>
  readPreference('sign-none') ? 'required' : readPreference('sign-all') ? 'all' : 'high'

/** Whenever Beckon wants a touch for a change, asks for it and sends the change again. */
export function withPasskey(send: Caller): Caller {
  return async (operation, input) => {
    if (operation.method === 'GET') return send(operation, input)
    const sendWith = (value: string): ReturnType<typeof send<typeof operation>> =>
      send(operation, { ...input, headers: { ...input.headers, [PASSKEY_HEADER]: value } })
    try {
      return await sendWith(readSigning())
    } catch (error) {
      if (!(error instanceof BeckonError && error.passkey)) throw error
      return sendWith(await answer(error.passkey))
    }
  }
}
