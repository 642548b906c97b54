import type { Expected } from '../../../contract/expected.ts'
import { type NotificationSettings, notificationSettingsSchema } from '../../../contract/notifications.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { requireExpected } from '../expected.ts'
import { transact } from '../transaction.ts'

export const DEFAULT_SETTINGS = notificationSettingsSchema.parse({})

export async function getNotificationSettings(
  ctx: { db: Db },
  actor: Pick<PersonActor, 'id'>,
): Promise<NotificationSettings> {
  const row = await ctx.db.notificationSettings.findUnique({ where: { personId: actor.id } })
  return (row?.settings as NotificationSettings | undefined) ?? DEFAULT_SETTINGS
}

export function replaceNotificationSettings(
  ctx: Context,
  actor: PersonActor,
  { expected, ...settings }: NotificationSettings & { expected?: Expected },
): Promise<NotificationSettings> {
  requireMember(actor)
  return transact(ctx, async (tx) => {
    // The person's row is locked, as their settings may have none yet.
    await tx.sql`SELECT 1 FROM people WHERE id = ${actor.id} FOR NO KEY UPDATE`
    requireExpected(await getNotificationSettings(tx, actor), expected)
    const where = { personId: actor.id }
    await tx.db.notificationSettings.upsert({ where, create: { ...where, settings }, update: { settings } })
    // What the old quiet hours held back is judged again now.
    await tx.db.alert.updateMany({ where: { ...where, tried: { isEmpty: true } }, data: { dueAt: tx.now } })
    tx.notify('delivery', null)
    tx.audit({ type: 'person.updated', actor, data: { name: actor.name, notifications: settings } })
    tx.notify('person', actor.id)
    return settings
  })
}
