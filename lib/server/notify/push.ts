import { generateRequestDetails, generateVAPIDKeys, type PushSubscription } from 'web-push'
import { DAY_SECONDS } from '../../contract/common.ts'
import type { Post } from './post.ts'
import type { Message } from './types.ts'

export interface Vapid {
  /** An https or mailto address at which the push service can reach whoever runs this Beckon. */
  subject: string
  publicKey: string
  privateKey: string
}

/** Names that lead nowhere outside a private network, and bare addresses. */
const PRIVATE_HOST = /^[^.]*$|^[\d.]+$|\.(?:localhost|local|localdomain|internal|lan|home\.arpa|test|invalid)\.?$/i

/** Apple's push service refuses a contact on a private host, and every service needs some contact. */
export function vapidSubject(publicUrl: string, email: string): string {
  const { protocol, hostname } = new URL(publicUrl)
  if (protocol === 'https:' && !PRIVATE_HOST.test(hostname)) return publicUrl
  return `mailto:${PRIVATE_HOST.test(email.slice(email.lastIndexOf('@') + 1)) ? 'beckon@example.com' : email}`
}

export const newPushKeys = (): Omit<Vapid, 'subject'> => generateVAPIDKeys()

/** Encrypted for one browser, whose service worker (public/sw.js) shows it. */
export function pushPost(subscription: PushSubscription, vapidDetails: Vapid, message: Message): Post {
  const { title, lines, url, urgency } = message
  const { headers, body } = generateRequestDetails(
    subscription,
    JSON.stringify({ title, body: lines.join('\n'), url }),
    { vapidDetails, TTL: DAY_SECONDS, urgency: urgency === 'high' ? 'high' : 'normal' },
  )
  return { headers, body }
}
