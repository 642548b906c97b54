import { z } from 'zod'
import { channelKindSchema, channelSchema } from './channels.ts'
import { DAY_SECONDS, nameSchema, webUrlSchema } from './common.ts'
import { expectedField } from './expected.ts'
import { MEMBERS, operation, PEOPLE } from './operation.ts'

export const personalKindSchema = channelKindSchema.extract(['push', 'ntfy', 'slack', 'email'])
export type PersonalKind = z.infer<typeof personalKindSchema>

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }))
  } catch {
    return false
  }
}
export const timeZoneSchema = nameSchema.refine(isTimeZone, 'Must be a time zone such as Asia/Seoul.')

const clockTime = z.iso.time({ precision: -1, error: 'Must be a time such as 22:00.' })
const quietHoursSchema = z
  .strictObject({
    from: clockTime,
    to: clockTime,
    time_zone: timeZoneSchema,
    allow_high: z.boolean().default(false).describe('Lets requests of high urgency through.'),
  })
  .refine(({ from, to }) => from !== to, { path: ['to'], error: 'Must differ from the start.' })
export type QuietHours = z.infer<typeof quietHoursSchema>

const orderSchema = z
  .array(personalKindSchema)
  .max(personalKindSchema.options.length)
  .default(personalKindSchema.options)

export const notificationSettingsSchema = z.strictObject({
  channels: z
    .strictObject({ high: orderSchema, medium: orderSchema, low: orderSchema })
    .prefault({})
    .describe('For each urgency, the kinds of channel in the order they are tried. An empty list means none.'),
  next_after_seconds: z
    .int()
    .min(1)
    .max(DAY_SECONDS)
    .default(300)
    .describe('How long a request goes unanswered before the next channel is tried.'),
  quiet_hours: quietHoursSchema.nullable().default(null),
})
export type NotificationSettings = z.infer<typeof notificationSettingsSchema>

export const getNotificationSettings = operation({
  method: 'GET',
  path: '/notifications',
  who: PEOPLE,
  summary: 'Read how and when you are notified',
  response: notificationSettingsSchema,
})

export const replaceNotificationSettings = operation({
  method: 'PUT',
  path: '/notifications',
  who: MEMBERS,
  summary: 'Choose your channels by urgency, and your quiet hours',
  body: notificationSettingsSchema.extend(expectedField),
  response: notificationSettingsSchema,
})

export const obtainPushKey = operation({
  method: 'POST',
  path: '/notifications/push-key',
  who: MEMBERS,
  summary: 'Get the key with which a browser subscribes, which the first call makes',
  response: z.object({ public_key: z.string() }),
})

const pushSubscriptionSchema = z.strictObject({
  endpoint: webUrlSchema,
  expirationTime: z.number().nullable().optional(),
  keys: z.strictObject({
    p256dh: z.string().regex(/^B[\w-]{86}=?$/, 'Must be a P-256 public key in base64url.'),
    auth: z.string().regex(/^[\w-]{22}(==)?$/, 'Must be 16 bytes in base64url.'),
  }),
  name: nameSchema.optional(),
})
export type NewPushSubscription = z.infer<typeof pushSubscriptionSchema>

export const subscribeToPush = operation({
  method: 'POST',
  path: '/notifications/push',
  who: MEMBERS,
  summary: 'Have your requests pushed to a browser, given the JSON of its subscription',
  body: pushSubscriptionSchema,
  response: channelSchema,
  status: 201,
})
