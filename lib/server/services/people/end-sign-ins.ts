import type { Prisma } from '../../db/prisma/client.ts'
import type { ActorOrSystem } from '../actor.ts'
import { forgetBrowsers } from '../channels/change.ts'
import type { Tx } from '../transaction.ts'

/** Ends the sign-ins, and the push that each subscribed to. Hold the people lock. */
export async function endSignIns(tx: Tx, actor: ActorOrSystem, where: Prisma.SignInWhereInput): Promise<void> {
  const ids = (await tx.db.signIn.findMany({ where })).map(({ id }) => id)
  await tx.db.signIn.deleteMany({ where })
  await forgetBrowsers(tx, actor, { credentialId: { in: ids } })
}
