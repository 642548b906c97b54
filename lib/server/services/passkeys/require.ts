// Where a passkey is required, whatever amounts to approving high risk needs a touch that was made for that very call.

import { BeckonError } from '../../../contract/errors.ts'
import type { Db } from '../../db/database.ts'
import type { Draft, PersonActor } from '../actor.ts'
import type { Tx } from '../transaction.ts'

/** Rolls the change back. A browser is sent a challenge with it, and repeats the call with the answer. */
export class PasskeyNeeded extends BeckonError {
  /** False if the person only wants to sign. */
  readonly required: boolean
  /** The decisions that the touch will sign. */
  readonly drafts: Draft[]

  constructor(message: string, required = true, drafts: Draft[] = []) {
    super('passkey_required', message)
    this.required = required
    this.drafts = drafts
  }
}

/** Whether they, or the team, require it. */
export async function isPasskeyRequired(db: Db, personId: string): Promise<boolean> {
  const where = { passkeyRequired: true }
  return (await db.team.count({ where })) > 0 || (await db.person.count({ where: { id: personId, ...where } })) > 0
}

/** For changes to passkeys and their requirement, which always take one. */
export function requireTouch({ ctx }: Pick<Tx, 'ctx'>, actor: PersonActor, toDo: string): void {
  if (!actor.passkey?.touch) throw new PasskeyNeeded(`It takes your passkey to ${toDo}. Do it at ${ctx.publicUrl}`)
}

export async function requirePasskey(tx: Tx, actor: PersonActor, toDo: string): Promise<void> {
  if (await isPasskeyRequired(tx.db, actor.id)) requireTouch(tx, actor, toDo)
}
