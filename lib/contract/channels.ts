import { z } from 'zod'
import { nameSchema, pageOf, pageQuery, timestampSchema, webUrlSchema } from './common.ts'
import { EVENT_TYPES, type EventType, eventTypeSchema, topicOf } from './events.ts'
import { expectedField } from './expected.ts'
import { ADMINS, MEMBERS, operation, PEOPLE } from './operation.ts'

export const channelKindSchema = z.enum(['slack', 'email', 'ntfy', 'webhook', 'push'])
export type ChannelKind = z.infer<typeof channelKindSchema>

/** All but the events of ordinary work at the gate, which must never pay for a channel. */
export const CHANNEL_EVENTS = EVENT_TYPES.filter((type) => !/^(call\.|task\.|session\.started)/.test(type))
/** The events that put a request before people. */
export const ASKING_EVENTS: EventType[] = [
  'request.created',
  'request.assigned',
  'request.escalated',
  'request.approval_added',
]

/** The events that `name` stands for: itself, or all that match `*` or `request.*`. */
export const eventsNamed = (name: string): EventType[] =>
  CHANNEL_EVENTS.filter((type) => [type, '*', `${topicOf(type)}.*`].includes(name))

export const defaultEvents = (kind: ChannelKind): EventType[] =>
  kind === 'webhook'
    ? ['request.*', 'grant.*', 'agent.*'].flatMap(eventsNamed)
    : ['request.created', 'request.escalated']

const eventsSchema = z
  .array(
    z
      .string()
      .refine(
        (name) => eventsNamed(name).length > 0,
        'No channel carries this event. Use a name such as request.created, or a pattern such as grant.*.',
      ),
  )
  .min(1, 'Choose at least one event.')
  .max(100)
  .describe('Names such as `request.settled`, or patterns such as `grant.*`. A personal channel ignores them.')

const addressSchema = z.email({ pattern: z.regexes.html5Email, error: 'Must be an email address.' }).max(320)
const common = { name: nameSchema.optional(), events: eventsSchema.optional() }
const person_id = nameSchema
  .optional()
  .describe('Makes it this person’s own channel, for the requests that go to them.')

const newChannelSchema = z.discriminatedUnion(
  'kind',
  [
    z.strictObject({ kind: z.literal('webhook'), url: webUrlSchema, ...common }),
    z.strictObject({ kind: z.literal('slack'), url: webUrlSchema, person_id, ...common }),
    z.strictObject({
      kind: z.literal('ntfy'),
      url: webUrlSchema.regex(
        /\/\/[^?#]+\/[\w-]{1,64}([?#]|$)/,
        'End the address with a topic, as in https://ntfy.example.com/beckon.',
      ),
      token: z
        .string()
        .regex(/^[!-~]{1,500}$/, 'Must be an access token, with no spaces.')
        .optional(),
      person_id,
      ...common,
    }),
    z.strictObject({
      kind: z.literal('email'),
      url: z.url({ protocol: /^smtps?$/, hostname: /./, error: 'Must be an smtp:// or smtps:// address.' }).max(4096),
      from: addressSchema.optional().describe('By default the address of the admin who adds it.'),
      to: z
        .union([addressSchema, z.array(addressSchema).max(50)], 'Must be an email address, or a list of them.')
        .optional()
        .describe('Without it, each person is mailed the requests that go to them.'),
      ...common,
    }),
  ],
  'Must be slack, email, ntfy or webhook. A browser adds itself at /notifications/push.',
)
export type NewChannel = z.infer<typeof newChannelSchema>

export const channelSchema = z.object({
  id: z.string(),
  kind: channelKindSchema,
  name: z.string(),
  host: z.string().describe('All that is shown of its address, since the rest can be a secret.'),
  to: z.array(z.string()),
  events: z.array(eventTypeSchema),
  personal: z.boolean().describe('Whether it carries people’s own requests, by their notification settings.'),
  person_id: z.string().nullable(),
  enabled: z.boolean(),
  last_error: z.string().nullable().describe('Why the latest send failed, if it did.'),
  created_at: timestampSchema,
})
export type Channel = z.infer<typeof channelSchema>

const deliveryStatusSchema = z.enum(['pending', 'sent', 'skipped', 'failed'])
const deliverySchema = z.object({
  id: z.string().describe('For a webhook, its `webhook-id`.'),
  channel_id: z.string(),
  channel_name: z.string(),
  type: z.enum([...CHANNEL_EVENTS, 'channel.test']),
  request_id: z.string().nullable(),
  person_id: z.string().nullable(),
  to: z.array(z.string()).describe('For an email, the addresses that it is for.'),
  status: deliveryStatusSchema.describe('`skipped` means that it was no longer needed.'),
  attempts: z.int(),
  error: z.string().nullable(),
  created_at: timestampSchema,
  next_attempt_at: timestampSchema.nullable(),
})
export type Delivery = z.infer<typeof deliverySchema>

export const listChannels = operation({
  method: 'GET',
  path: '/channels',
  who: PEOPLE,
  summary: 'List the team’s channels and your own browsers',
  query: z.object(pageQuery),
  response: pageOf(channelSchema),
})

export const getChannel = operation({
  method: 'GET',
  path: '/channels/:id',
  who: PEOPLE,
  summary: 'Read a channel',
  response: channelSchema,
})

export const createChannel = operation({
  method: 'POST',
  path: '/channels',
  who: ADMINS,
  summary: 'Add a channel',
  body: newChannelSchema,
  response: channelSchema.extend({ secret: z.string().optional().describe('A webhook’s signing secret, shown once.') }),
  status: 201,
})

const channelChangeSchema = z.strictObject({ ...common, enabled: z.boolean().optional() })
export type ChannelChange = z.infer<typeof channelChangeSchema>

export const updateChannel = operation({
  method: 'PATCH',
  path: '/channels/:id',
  who: ADMINS,
  summary: 'Rename a channel, change its events, or turn it off or on',
  body: channelChangeSchema.extend(expectedField),
  response: channelSchema,
})

export const deleteChannel = operation({
  method: 'DELETE',
  path: '/channels/:id',
  who: MEMBERS,
  summary: 'Delete one of your browsers; as an admin, any channel',
  response: channelSchema,
})

export const testChannel = operation({
  method: 'POST',
  path: '/channels/:id/test',
  who: MEMBERS,
  summary: 'Send a test now on a channel of your own; as an admin, on any',
  response: deliverySchema,
})

export const listDeliveries = operation({
  method: 'GET',
  path: '/deliveries',
  who: PEOPLE,
  summary: 'List what was sent, what failed and what is waiting',
  query: z.object({ ...pageQuery, channel_id: nameSchema.optional(), status: deliveryStatusSchema.optional() }),
  response: pageOf(deliverySchema),
})

export const retryDelivery = operation({
  method: 'POST',
  path: '/deliveries/:id/retry',
  who: ADMINS,
  summary: 'Try a failed or waiting delivery again now',
  response: deliverySchema,
})
