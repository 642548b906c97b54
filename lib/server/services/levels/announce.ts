import { levelRank } from '../../../contract/common.ts'
import { stringifyJson } from '../../../contract/json.ts'
import { notificationSettingsSchema } from '../../../contract/notifications.ts'
import { LEVEL_LABELS } from '../../../core/wording/level-words.ts'
import type { Agent as AgentRow } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import { toPayload } from '../commit/deliveries.ts'
import type { NewEvent } from '../commit/events.ts'
import { lockPersonalChannels, reaches } from '../records/channel.ts'
import type { AgentTx } from '../transaction.ts'

type LevelChanged = Extract<NewEvent, { type: 'agent.level_changed' | 'session.level_changed' }>

/** Records a change of level. The owner is told of a rise that was not their own doing: on the dashboard, and on their first channel. */
export async function announceLevel(tx: AgentTx, { id, ownerId }: AgentRow, event: LevelChanged): Promise<void> {
  const { type, actor, data } = event
  tx.audit(event)
  tx.notify('agent', id)
  if (levelRank(data.to) <= levelRank(data.from) || actor.id === ownerId) return
  const what = type === 'agent.level_changed' ? 'It' : 'One of its sessions'
  const unseenRise = `${what} rose from ${LEVEL_LABELS[data.from]} to ${LEVEL_LABELS[data.to]}. ${data.detail}`
  await tx.db.agent.update({ where: { id }, data: { unseenRise } })

  const own = (await lockPersonalChannels(tx.sql)).filter(reaches(ownerId))
  const saved = await tx.db.notificationSettings.findUnique({ where: { personId: ownerId } })
  const { channels } = notificationSettingsSchema.parse(saved?.settings ?? {})
  const first = [...channels.medium, ...channels.high, ...channels.low].find((each) =>
    own.some(({ kind }) => kind === each),
  )
  const notice = { type, personId: ownerId, payload: stringifyJson(toPayload(event, tx.now, tx.ctx.publicUrl)) }
  await tx.db.delivery.createMany({
    data: own
      .filter(({ kind }) => kind === first)
      .map((channel) => ({ ...notice, id: newId('msg'), channelId: channel.id, createdAt: tx.now, dueAt: tx.now })),
  })
  tx.notify('delivery', null)
}
