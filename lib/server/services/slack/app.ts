import { type Channel, defaultEvents } from '../../../contract/channels.ts'
import { BeckonError, invalidField } from '../../../contract/errors.ts'
import type { SharedSlackChannel, Slack, SlackTokens } from '../../../contract/slack.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import type { Channel as ChannelRow } from '../../db/prisma/client.ts'
import type { callSlack } from '../../notify/slack/sdk.ts'
import { SlackError } from '../../notify/types.ts'
import { type PersonActor, requireAdmin } from '../actor.ts'
import { applyChange } from '../channels/change.ts'
import { insertChannel } from '../channels/create.ts'
import { lockPeopleAs } from '../people/lock.ts'
import { transact } from '../transaction.ts'

/** The team's one Slack app is the channel of its direct messages. Its shared channels have its workspace and no tokens. */
export type App = ChannelRow & { workspaceId: string; secret: string }

export const findApp = (db: Db): Promise<App | null> =>
  db.channel.findFirst({ where: { personal: true, workspaceId: { not: null } } }) as Promise<App | null>

export async function requireApp(db: Db): Promise<App> {
  const app = await findApp(db)
  if (app?.enabled) return app
  throw new BeckonError('conflict', 'No Slack app is on. An admin sets one up under Settings → Channels.')
}

export const tokensOf = (app: App): SlackTokens => JSON.parse(app.secret)

type Call<T> = Parameters<typeof callSlack<T>>[2]

async function callWith<T>({ slackApiUrl, stopping }: Context, token: string, call: Call<T>): Promise<T> {
  const { callSlack } = await import('../../notify/slack/sdk.ts')
  return callSlack({ apiUrl: slackApiUrl, stopping }, token, call)
}

export const callAsBot = <T>(ctx: Context, app: App, call: Call<T>): Promise<T> =>
  callWith(ctx, tokensOf(app).bot_token, call)

export async function getSlack(ctx: Context, actor: PersonActor): Promise<Slack> {
  const app = await findApp(ctx.db)
  if (!app) return { app: null, link: null }
  const { id, name, enabled, workspaceId, connectedUntil, connectionError } = app
  const link = await ctx.db.slackLink.findFirst({ where: { personId: actor.id, workspaceId } })
  const connected = enabled && connectedUntil !== null && connectedUntil > ctx.now()
  return {
    app: { channel_id: id, name, enabled, connected, error: connected || !enabled ? null : connectionError },
    link: link && { user_id: link.userId, user_name: link.userName, created_at: link.createdAt.toISOString() },
  }
}

function checkToken<T>(ctx: Context, tokens: SlackTokens, field: keyof SlackTokens, call: Call<T>): Promise<T> {
  return callWith(ctx, tokens[field], call).catch((error: unknown) => {
    if (!(error instanceof SlackError)) throw error
    throw error.code
      ? invalidField(field, error.message)
      : new BeckonError('unavailable', `${error.message} Nothing was saved.`)
  })
}

/** Tries both tokens before it keeps them. */
export async function setUpSlack(ctx: Context, caller: PersonActor, tokens: SlackTokens): Promise<Channel> {
  requireAdmin(caller, 'set up the Slack app')
  await checkToken(ctx, tokens, 'app_token', (slack) => slack.apps.connections.open())
  const { team, team_id: workspaceId } = await checkToken(ctx, tokens, 'bot_token', (slack) => slack.auth.test())
  if (!workspaceId) throw invalidField('bot_token', 'This token is of no workspace. Install the app in one.')
  const secret = JSON.stringify(tokens)
  return transact(ctx, async (tx) => {
    // The lock also keeps two admins from making two apps.
    const actor = await lockPeopleAs(tx, caller)
    requireAdmin(actor, 'set up the Slack app')
    const app = await findApp(tx.db)
    if (!app) {
      const [name, url] = [team ?? 'Slack', ctx.slackApiUrl ?? 'https://slack.com/api/']
      return insertChannel(tx, actor, { kind: 'slack', name, url, secret, workspaceId, personal: true })
    }
    if (app.workspaceId !== workspaceId)
      throw invalidField('bot_token', `This is for another workspace. Remove the channel “${app.name}” first.`)
    await tx.db.channel.update({ where: { id: app.id }, data: { secret, lastError: null, restUntil: tx.now } })
    return applyChange(tx, actor, app, { enabled: true })
  })
}

export function addSlackChannel(
  ctx: Context,
  actor: PersonActor,
  { conversation, name }: SharedSlackChannel,
): Promise<Channel> {
  requireAdmin(actor, 'add a channel')
  return transact(ctx, async (tx) => {
    const { url, workspaceId } = await requireApp(tx.db)
    const where = { kind: 'slack', url, workspaceId, recipients: [conversation] } satisfies Partial<ChannelRow>
    return insertChannel(tx, actor, {
      ...where,
      name: name ?? conversation,
      personal: false,
      events: defaultEvents('slack'),
    })
  })
}
