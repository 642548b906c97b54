import type { JsonObject } from '../../../contract/common.ts'
import { BeckonError } from '../../../contract/errors.ts'
import type { Assertion } from '../../../contract/passkeys.ts'
import type { Person } from '../../../contract/people.ts'
import type { Context } from '../../context.ts'
import { askForTouch, takeTouch } from '../passkeys/touch.ts'
import { transact } from '../transaction.ts'
import { lockPeople } from './lock.ts'
import { presentPerson } from './read.ts'
import { startSignIn } from './sign-in.ts'

const purpose = 'sign in'

export const beginPasskeySignIn = (ctx: Context, origin: string): Promise<JsonObject> =>
  askForTouch(ctx, { origin, purpose })

export async function signInWithPasskey(
  ctx: Context,
  origin: string,
  assertion: Assertion,
): Promise<{ person: Person; cookie: string }> {
  const { passkey } = await takeTouch(ctx, { origin, purpose }, assertion)
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    const person = await tx.db.person.findFirst({ where: { passkeys: { some: { id: passkey.id } } } })
    if (!person) throw new BeckonError('passkey_required', 'This passkey has just been removed. Use another.')
    const { cookie } = await startSignIn(tx, person, 'passkey')
    return { person: presentPerson(person, tx.now), cookie }
  })
}
