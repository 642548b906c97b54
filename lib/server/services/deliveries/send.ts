import type { Context } from '../../context.ts'
import type { Channel, Delivery } from '../../db/prisma/client.ts'
import { sendEmail } from '../../notify/email.ts'
import { ntfyPost } from '../../notify/ntfy.ts'
import { post } from '../../notify/post.ts'
import { pushPost, vapidSubject } from '../../notify/push.ts'
import { slackPost } from '../../notify/slack/message.ts'
import { type Message, SendError } from '../../notify/types.ts'
import { webhookPost } from '../../notify/webhook.ts'
import { postAsApp, type Subject } from '../slack/messages.ts'

export interface Outgoing extends Pick<Delivery, 'id' | 'payload' | 'personId'> {
  /** On a retry, the addresses that the mail did not reach. */
  refused: string[]
  /** Null for a webhook, which is sent the payload itself. */
  message: Message | null
  /** For the Slack app: the request to show as a card. */
  subject?: Subject
}

const TIMEOUT_SECONDS = 15
const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'The connection was refused. Check the host and the port.',
  ENOTFOUND: 'The host was not found. Check its name.',
  EAUTH: 'The mail server refused the user name or password.',
  EENVELOPE: 'The mail server refused the sender.',
  ETLS: 'The mail server offers no encryption, so the password was not sent.',
}

/** Uses only the error's code, since its message can quote the address or the receiver's reply. */
function explain(error: unknown): string {
  const { code = 'unknown error', message = '' } = error as NodeJS.ErrnoException
  if (/certificate/i.test(message)) return 'Its TLS certificate is not trusted.'
  return CAUSES[code] ?? `It could not be reached (${code}).`
}

async function transmit(ctx: Context, channel: Channel, outgoing: Outgoing, signal: AbortSignal): Promise<void> {
  const { kind, url, secret } = channel
  const { message, personId } = outgoing
  if (!message) return post(channel, webhookPost(secret ?? '', outgoing.id, outgoing.payload), signal)
  if (channel.workspaceId) return postAsApp(ctx, channel, { ...outgoing, message })
  if (kind === 'slack') return post(channel, slackPost(message), signal)
  if (kind === 'ntfy') return post(channel, ntfyPost(secret, message), signal)
  const to = personId
    ? [(await ctx.db.person.findUniqueOrThrow({ where: { id: personId } })).email]
    : outgoing.refused.length > 0
      ? outgoing.refused
      : channel.recipients
  if (kind === 'email') return sendEmail(channel, { from: channel.sender ?? '', to }, message, signal)
  const subject = vapidSubject(ctx.publicUrl, to[0] ?? '')
  const vapid = { subject, ...(await ctx.db.pushKey.findFirstOrThrow()) }
  return post(channel, pushPost({ endpoint: url, keys: JSON.parse(secret ?? '') }, vapid, message), signal)
}

/** One attempt, which holds no database connection while it waits. Returns why it failed, or null. */
export async function send(ctx: Context, channel: Channel, outgoing: Outgoing): Promise<SendError | null> {
  const abort = new AbortController()
  const cutOff = (): void => abort.abort()
  const timer = setTimeout(cutOff, TIMEOUT_SECONDS * 1000)
  ctx.stopping.addEventListener('abort', cutOff)
  try {
    await transmit(ctx, channel, outgoing, abort.signal)
    return null
  } catch (error) {
    if (error instanceof SendError) return error
    return new SendError(abort.signal.aborted ? `It did not answer within ${TIMEOUT_SECONDS} seconds.` : explain(error))
  } finally {
    clearTimeout(timer)
    ctx.stopping.removeEventListener('abort', cutOff)
  }
}
