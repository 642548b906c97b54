import { z } from 'zod'
import { channelSchema } from './channels.ts'
import { nameSchema, timestampSchema } from './common.ts'
import { ADMINS, MEMBERS, operation, PEOPLE } from './operation.ts'

export const SLACK_COMMAND = '/beckon'

/** What an admin pastes into Slack to make the app. It can post and hear its command, and read nothing. */
export const SLACK_MANIFEST = {
  display_information: { name: 'Beckon', description: 'Answer your agents' },
  features: {
    app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
    bot_user: { display_name: 'Beckon' },
    slash_commands: [{ command: SLACK_COMMAND, description: 'Link your Slack account', usage_hint: 'link CODE' }],
  },
  oauth_config: { scopes: { bot: ['chat:write', 'commands'] } },
  settings: { interactivity: { is_enabled: true }, socket_mode_enabled: true },
}

const slackSchema = z.object({
  app: z
    .object({
      channel_id: z.string(),
      name: z.string(),
      enabled: z.boolean(),
      connected: z.boolean().describe('Whether clicks reach Beckon now.'),
      error: z.string().nullable().describe('Why it is not connected.'),
    })
    .nullable(),
  link: z
    .object({ user_id: z.string(), user_name: z.string(), created_at: timestampSchema })
    .nullable()
    .describe('The Slack user whose clicks count as yours.'),
})
export type Slack = z.infer<typeof slackSchema>

export const getSlack = operation({
  method: 'GET',
  path: '/slack',
  who: PEOPLE,
  summary: 'Read the state of the Slack app, and your link to it',
  response: slackSchema,
})

const token = (prefix: string, what: string): z.ZodString =>
  z
    .string()
    .trim()
    .regex(new RegExp(`^${prefix}[!-~]{1,500}$`), `Must be ${what}, which starts with ${prefix}.`)
const slackTokensSchema = z.strictObject({
  app_token: token('xapp-', 'an app-level token'),
  bot_token: token('xoxb-', 'the bot user’s token'),
})
export type SlackTokens = z.infer<typeof slackTokensSchema>

export const setUpSlack = operation({
  method: 'PUT',
  path: '/slack/app',
  who: ADMINS,
  summary: 'Set up the Slack app, or replace its tokens. It becomes a channel',
  body: slackTokensSchema,
  response: channelSchema,
})

const sharedChannelSchema = z.strictObject({
  conversation: z
    .string()
    .trim()
    .regex(/^[CG][A-Z\d]{2,30}$/, 'Must be a channel’s ID, such as C0123ABCDEF. It is at the foot of its details.'),
  name: nameSchema.optional(),
})
export type SharedSlackChannel = z.infer<typeof sharedChannelSchema>

export const addSlackChannel = operation({
  method: 'POST',
  path: '/slack/channels',
  who: ADMINS,
  summary: 'Have the Slack app post every request in a shared channel',
  body: sharedChannelSchema,
  response: channelSchema,
  status: 201,
})

const slackCodeSchema = z.object({ command: z.string().describe('To send in Slack.'), expires_at: timestampSchema })
export type SlackCode = z.infer<typeof slackCodeSchema>

export const startSlackLink = operation({
  method: 'POST',
  path: '/slack/link',
  who: MEMBERS,
  summary: 'Get a code that links the Slack user who sends it to you. It takes a sign-in, not a token',
  response: slackCodeSchema,
  status: 201,
})

export const unlinkSlack = operation({
  method: 'DELETE',
  path: '/slack/link',
  who: PEOPLE,
  summary: 'Unlink your Slack user',
  response: slackSchema,
})
