import { MINUTE_MS } from '../../../contract/common.ts'
import type { EventType } from '../../../contract/events.ts'
import type { BeckonRequest } from '../../../contract/requests.ts'
import { mustSign, waysToApprove } from '../../../core/decisions/approvers.ts'
import { digest } from '../../../core/proof/digest.ts'
import type { Context } from '../../context.ts'
import type { Channel, Delivery, SlackMessage } from '../../db/prisma/client.ts'
import { requestMessage } from '../../notify/message.ts'
import { AS_WRITTEN, type Content } from '../../notify/slack/blocks.ts'
import { cardContent } from '../../notify/slack/card.ts'
import { messageContent } from '../../notify/slack/message.ts'
import { type Message, SendError, SlackError } from '../../notify/types.ts'
import { loadColleagues } from '../colleagues.ts'
import { loadRelevance } from '../notifications/relevance.ts'
import { type App, callAsBot, findApp } from './app.ts'

/** Longer than a call to Slack can take. */
const LEASE_MS = 20_000
const FIRST_RETRY_MS = 2000
const LONGEST_RETRY_MS = 5 * MINUTE_MS

/** Slack will never take these blocks. A message that only links is sent in their place. */
const UNDRAWABLE = /^(invalid_blocks|msg_too_long|msg_blocks_too_long)/
const GONE = /^(message_not_found|channel_not_found|cant_update_message|edit_window_closed|is_inactive)$/
const failedWith = (error: unknown, codes: RegExp): boolean =>
  error instanceof SlackError && codes.test(error.code ?? '')

/** The request that a card is of, the event that caused it, and whom it is for. */
export type Subject = Pick<SlackMessage, 'type' | 'requestId' | 'personId'>

/** The request as the person of a direct message may see it, or with no person, as a shared channel may. */
export async function loadSubject(ctx: Context, subject: Subject): Promise<BeckonRequest | undefined> {
  const relevance = await loadRelevance(ctx, ctx.db, [subject])
  const request = (await relevance.withSessions(({ personId }) => personId))(subject)
  return request && (await takesPasskey(ctx, request, subject.personId))
    ? { ...request, passkey_required: true }
    : request
}

/** Whether that person, or with none everyone who could approve it, can do so only with a passkey. */
async function takesPasskey(ctx: Context, request: BeckonRequest, personId: string | null): Promise<boolean> {
  if (request.risk_level !== 'high' || request.status !== 'pending') return false
  const people = await loadColleagues(ctx.sql)
  const matter = { scopes: request.scopes, ownerId: request.agent.owner_id }
  const ways = people
    .filter(({ id }) => id === (personId ?? id))
    .flatMap((person) => waysToApprove(person, people, matter, ctx.now()).slice(0, 1))
  return ways.length > 0 && ways.every(mustSign)
}

async function drawCard(
  ctx: Context,
  subject: Subject,
): Promise<{ card: Content; bare: Content; ended: boolean } | undefined> {
  const request = await loadSubject(ctx, subject)
  if (!request) return undefined
  const message = requestMessage(subject.type as EventType, request)
  return { card: cardContent(request, message), bare: messageContent(message), ended: request.status !== 'pending' }
}

function orBare<T>(
  { card, bare }: { card: Content; bare: Content },
  send: (content: Content) => Promise<T>,
): Promise<T> {
  return send(card).catch((error: unknown) => (failedWith(error, UNDRAWABLE) ? send(bare) : Promise.reject(error)))
}

async function conversationFor(
  ctx: Context,
  { recipients }: Channel,
  { workspaceId }: App,
  personId: string | null,
): Promise<string> {
  const link = personId && (await ctx.db.slackLink.findFirst({ where: { personId, workspaceId } }))
  const conversation = link ? link.userId : recipients[0]
  if (!conversation) throw new SendError('No Slack account is linked. Link one under Settings → Notifications.')
  return conversation
}

/** Keeps a message up to date from now on. */
export async function trackMessage(
  ctx: Context,
  message: Subject & Pick<SlackMessage, 'conversation' | 'ts' | 'channelId' | 'digest'>,
): Promise<void> {
  await ctx.db.slackMessage.createMany({ data: { ...message, restUntil: ctx.now() }, skipDuplicates: true })
  ctx.notify('channel', message.channelId)
}

/** Posts as the app: the card of `subject` if there is one, and otherwise `message`. */
export async function postAsApp(
  ctx: Context,
  channel: Channel,
  { message, personId, subject }: Pick<Delivery, 'personId'> & { message: Message; subject?: Subject | undefined },
): Promise<void> {
  const app = await findApp(ctx.db)
  if (!app?.enabled || app.workspaceId !== channel.workspaceId)
    throw new SendError('Its Slack app is off, or was removed.')
  const to = await conversationFor(ctx, channel, app, personId)
  const post = (content: Content): Promise<{ channel?: string; ts?: string }> =>
    callAsBot(ctx, app, (slack) => slack.chat.postMessage({ channel: to, ...content, ...AS_WRITTEN }))
  const drawn = subject && (await drawCard(ctx, subject))
  if (!drawn) return void (await post(messageContent(message)))
  const { channel: conversation, ts } = await orBare(drawn, post)
  if (conversation && ts)
    await trackMessage(ctx, { ...subject, conversation, ts, channelId: channel.id, digest: digest(drawn.card) })
}

type Stale = SlackMessage & { version: string }

/** A message whose request has been written since it was drawn. `xmin` is the version of a row. */
async function findStale(ctx: Context): Promise<Stale | undefined> {
  const [stale] = await ctx.sql<Stale>`
    SELECT conversation, ts, request_id AS "requestId", m.person_id AS "personId", m.type, m.digest, m.attempts, stamp, version
    FROM slack_messages m LEFT JOIN requests r ON r.id = m.request_id, coalesce(r.xmin::text, 'gone') version
    WHERE rest_until <= ${ctx.now()} AND stamp <> version ORDER BY rest_until LIMIT 1`
  return stale
}

/** Returns when to go on, if Slack failed. */
async function update(ctx: Context, app: App, message: Stale): Promise<Date | undefined> {
  const { conversation, ts, stamp, version, attempts } = message
  const where = { conversation, ts }
  const drawn = await drawCard(ctx, message)
  const holds = drawn ? digest(drawn.card) : message.digest
  // Unless another process has got to it, this either takes the lease, or notes that there is nothing to change.
  const { count } = await ctx.db.slackMessage.updateMany({
    where: { ...where, stamp, restUntil: { lte: ctx.now() } },
    data:
      holds === message.digest
        ? { stamp: version }
        : { restUntil: new Date(ctx.now().getTime() + LEASE_MS), digest: '' },
  })
  if (count === 0) return undefined
  try {
    if (drawn && holds !== message.digest)
      await orBare(drawn, (content) =>
        callAsBot(ctx, app, (slack) => slack.chat.update({ channel: conversation, ts, parse: 'none', ...content })),
      )
  } catch (error) {
    if (!(error instanceof SlackError)) throw error
    if (failedWith(error, GONE)) return void (await ctx.db.slackMessage.deleteMany({ where }))
    const delay = Math.max(error.retryAfterMs, Math.min(FIRST_RETRY_MS * 2 ** attempts, LONGEST_RETRY_MS))
    const restUntil = new Date(ctx.now().getTime() + delay)
    await ctx.db.slackMessage.updateMany({ where, data: { restUntil, attempts: attempts + 1 } })
    // A limit is on the whole app.
    if (error.retryAfterMs > 0)
      await ctx.db.slackMessage.updateMany({ where: { restUntil: { lt: restUntil } }, data: { restUntil } })
    return restUntil
  }
  if (!drawn || drawn.ended) await ctx.db.slackMessage.deleteMany({ where })
  else if (holds !== message.digest)
    await ctx.db.slackMessage.updateMany({
      where,
      data: { stamp: version, digest: holds, attempts: 0, restUntil: ctx.now() },
    })
  return undefined
}

/** Redraws each message whose request has changed or ended, wherever that happened. Returns when to look again. */
export async function updateSlackMessages(ctx: Context): Promise<Date | null | undefined> {
  const app = await findApp(ctx.db)
  if (!app?.enabled) return undefined
  const startedAt = ctx.now()
  while (!ctx.stopping.aborted) {
    const stale = await findStale(ctx)
    if (!stale) break
    const retryAt = await update(ctx, app, stale)
    if (retryAt) return new Date(Math.min(retryAt.getTime(), ctx.now().getTime() + FIRST_RETRY_MS))
  }
  const resting = { where: { restUntil: { gt: startedAt } }, _min: { restUntil: true } } as const
  return (await ctx.db.slackMessage.aggregate(resting))._min.restUntil
}
