import type { Channel } from '../../../contract/channels.ts'
import { BeckonError, invalidField } from '../../../contract/errors.ts'
import type { NewPushSubscription } from '../../../contract/notifications.ts'
import type { Context } from '../../context.ts'
import { newPushKeys } from '../../notify/push.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { forgetBrowsers } from '../channels/change.ts'
import { insertChannel, requireAllowed } from '../channels/create.ts'
import { lockPeopleAs } from '../people/lock.ts'
import { transact } from '../transaction.ts'

const MAX_BROWSERS = 20

export async function obtainPushKey(ctx: Context): Promise<{ public_key: string }> {
  await ctx.db.pushKey.createMany({ data: newPushKeys(), skipDuplicates: true })
  return { public_key: (await ctx.db.pushKey.findFirstOrThrow()).publicKey }
}

/** The one destination that a member can name, so unless they are an admin it must be on the open internet. */
export async function subscribeToPush(ctx: Context, actor: PersonActor, input: NewPushSubscription): Promise<Channel> {
  requireMember(actor)
  const { endpoint: url, keys, name = 'Browser' } = input
  const destination = { url, publicOnly: actor.role !== 'admin' }
  if (destination.publicOnly && new URL(url).protocol !== 'https:')
    throw invalidField('endpoint', 'Must be the https address of a push service.')
  await requireAllowed('endpoint', destination)
  await obtainPushKey(ctx)
  return transact(ctx, async (tx) => {
    await lockPeopleAs(tx, actor)
    // A browser belongs to whoever subscribed in it last.
    await forgetBrowsers(tx, actor, { url })
    const own = { kind: 'push', personId: actor.id } as const
    if ((await tx.db.channel.count({ where: own })) >= MAX_BROWSERS)
      throw new BeckonError('conflict', `You already have ${MAX_BROWSERS} browsers. Remove one first.`)
    return insertChannel(tx, actor, {
      ...own,
      ...destination,
      name,
      secret: JSON.stringify(keys),
      personal: true,
      credentialId: actor.credentialId,
    })
  })
}
