import { BeckonError } from '../../../contract/errors.ts'
import { OIDC_START_PATH, type SignInMethods } from '../../../contract/sign-in-methods.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import { type PersonActor, requireAdmin } from '../actor.ts'
import { requirePasskey } from '../passkeys/require.ts'
import { transact } from '../transaction.ts'
import { endSignIns } from './end-sign-ins.ts'
import { lockPeopleAs } from './lock.ts'

type Host = Pick<Context, 'oidc' | 'now'>

/** How long the password from an operator's reset link works while passwords are off. */
const RESCUE_MS = 3_600_000

/** They are off only for the provider that an admin has signed in through. Without that one, they are the way in. */
async function passwordsWork({ oidc }: Host, db: Db): Promise<boolean> {
  return !oidc || (await db.team.count({ where: { passwordsOffFor: oidc.issuer } })) === 0
}

/** Whoever has just used a reset link is let through: that is the way back when the provider fails. */
export async function requirePasswords(host: Host, db: Db, email: string): Promise<void> {
  if (await passwordsWork(host, db)) return
  const usedAt = { gt: new Date(host.now().getTime() - RESCUE_MS) }
  if ((await db.link.count({ where: { kind: 'reset', email, usedAt } })) > 0) return
  throw new BeckonError(
    'forbidden',
    'Passwords are turned off here. Use single sign-on in a browser. For the command, make a token under Settings → Account and put it in BECKON_TOKEN.',
  )
}

export async function getSignInMethods(ctx: Context): Promise<SignInMethods> {
  const provider = ctx.oidc ? { host: new URL(ctx.oidc.issuer).host, url: ctx.publicUrl + OIDC_START_PATH } : null
  return { passwords: await passwordsWork(ctx, ctx.db), provider }
}

export async function setPasswords(ctx: Context, caller: PersonActor, passwords: boolean): Promise<SignInMethods> {
  await transact(ctx, async (tx) => {
    const actor = await lockPeopleAs(tx, caller)
    requireAdmin(actor, 'turn passwords on or off')
    const passwordsOffFor = passwords ? null : ctx.oidc?.issuer
    if (passwordsOffFor === undefined)
      throw new BeckonError('conflict', 'Nobody could sign in without passwords. Set BECKON_OIDC_ISSUER first.')
    if (!passwords && caller.method !== 'oidc')
      throw new BeckonError('conflict', 'Sign out, and in again with single sign-on, to show that it works for you.')
    if ((await tx.db.team.findFirstOrThrow()).passwordsOffFor === passwordsOffFor) return
    await requirePasskey(tx, actor, 'turn passwords on or off')
    await tx.db.team.update({ where: { id: 1 }, data: { passwordsOffFor } })
    tx.audit({ type: passwords ? 'team.passwords_turned_on' : 'team.passwords_turned_off', actor })
    tx.notify('team', null)
    if (passwords) return
    await endSignIns(tx, actor, { method: 'password' })
    tx.notify('person', null)
  })
  return getSignInMethods(ctx)
}
