import { randomBytes } from 'node:crypto'
import { Webhook } from 'standardwebhooks'
import type { Post } from './post.ts'

export const newWebhookSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`

/** Standard Webhooks. The id is the same on every attempt; the time is this attempt's. */
export function webhookPost(secret: string, id: string, body: string): Post {
  const at = new Date()
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': Math.floor(at.getTime() / 1000),
    'webhook-signature': new Webhook(secret).sign(id, at, body),
  }
  return { headers, body }
}
