import type { Delivery } from '../../../contract/channels.ts'
import type { Context } from '../../context.ts'
import { newId } from '../../ids.ts'
import { testMessage } from '../../notify/message.ts'
import { type PersonActor, requireAdmin } from '../actor.ts'
import { findChannel } from '../channels/read.ts'
import { loadColleagues } from '../colleagues.ts'
import { transact } from '../transaction.ts'
import { presentDelivery } from './list.ts'
import { send } from './send.ts'

/** Sends once, now, and says how it went. A mail server sends it to the person who asks. */
export async function testChannel(ctx: Context, actor: PersonActor, id: string): Promise<Delivery> {
  const channel = await findChannel(ctx.db, actor, id)
  const personId = channel.personal ? (channel.personId ?? actor.id) : null
  if (personId !== actor.id) requireAdmin(actor, 'test this channel')

  const [type, createdAt, url] = ['channel.test', ctx.now(), `${ctx.publicUrl}/inbox`]
  const payload = JSON.stringify({ type, timestamp: createdAt, data: { id, url } })
  const test = { id: newId('msg'), channelId: id, type, personId, payload, createdAt, attempts: 1, refused: [] }
  const failure = await send(ctx, channel, { ...test, message: channel.kind === 'webhook' ? null : testMessage(url) })
  const error = failure?.message ?? null
  const outcome = { status: failure ? 'failed' : 'sent', error, requestId: null, dueAt: null } as const
  await transact(ctx, async ({ db }) => {
    // It may have been deleted meanwhile.
    const { count } = await db.channel.updateMany({ where: { id }, data: { lastError: error } })
    if (count > 0) await db.delivery.create({ data: { ...test, ...outcome } })
  })
  ctx.notify('channel', id)
  return presentDelivery({ ...test, ...outcome, channel }, await loadColleagues(ctx.sql))
}
