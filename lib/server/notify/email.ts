import { once } from 'node:events'
import { connect } from 'node:net'
import { unescape as percentDecode } from 'node:querystring'
import nodemailer from 'nodemailer'
import { checkedRoute, hostOf, isLoopback } from './addresses.ts'
import { plainText } from './message.ts'
import { type Destination, type Message, RefusedError } from './types.ts'

export interface Envelope {
  from: string
  to: string[]
}

/** Plain text only, in which no link can be disguised. */
export async function sendEmail(
  destination: Destination,
  { from, to }: Envelope,
  message: Message,
  signal: AbortSignal,
): Promise<void> {
  const url = new URL(destination.url)
  const secure = url.protocol === 'smtps:'
  const server = { host: hostOf(destination.url), port: Number(url.port) || (secure ? 465 : 587) }
  const connection = connect({ ...server, ...(await checkedRoute(destination)), signal })
  await once(connection, 'connect')
  // On loopback nobody is in between, and a local relay seldom has a real certificate.
  const remote = !isLoopback(connection.remoteAddress ?? '')
  const auth = url.username ? { user: percentDecode(url.username), pass: percentDecode(url.password) } : undefined
  const tls = { rejectUnauthorized: remote }
  const requireTLS = remote && auth !== undefined
  const sending = nodemailer.createTransport({ ...server, connection, secure, auth, tls, requireTLS }).sendMail({
    from: { name: 'Beckon', address: from },
    to,
    // A mail program would decode `=?…?=` in a subject into characters that were never checked.
    subject: message.title.replaceAll('=?', '= ?'),
    text: `${plainText(message)}\n\nOpen in Beckon: ${message.url}\n`.trimStart(),
    headers: { 'Auto-Submitted': 'auto-generated' },
  })
  // It fails only when every recipient is refused.
  const { rejectedErrors = [] } = await sending.catch((error: { rejectedErrors?: [] }) => {
    throw error.rejectedErrors ? new RefusedError(error.rejectedErrors, false) : error
  })
  if (rejectedErrors.length > 0) throw new RefusedError(rejectedErrors, true)
}
