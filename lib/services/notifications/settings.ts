import { type NotificationSettings, notificationSettingsSchema } from '../../contract/notifications.ts'
import type { Context } from '../../platform/context.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { transact } from '../transaction.ts'

export const DEFAULT_SETTINGS = notificationSettingsSchema.parse({})

export async function getNotificationSettings(ctx: Context, actor: PersonActor): Promise<NotificationSettings> {
  const row = await ctx.db.notificationSettings.findUnique({ where: { personId: actor.id } })
  return (row?.settings as NotificationSettings | undefined) ?? DEFAULT_SETTINGS
}

export function replaceNotificationSettings(
  ctx: Context,
  actor: PersonActor,
  settings: NotificationSettings,
): Promise<NotificationSettings> {
  requireMember(actor)
  return transact(ctx, async (tx) => {
    const where = { personId: actor.id }
    await tx.db.notificationSettings.upsert({ where, create: { ...where, settings }, update: { settings } })
    // What the old quiet hours held back is judged again now.
    await tx.db.alert.updateMany({ where: { ...where, tried: { isEmpty: true } }, data: { dueAt: tx.now } })
    tx.audit({ type: 'person.updated', actor, data: { name: actor.name, notifications: settings } })
    return settings
  })
}
