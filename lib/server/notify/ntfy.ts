import { plainText } from './message.ts'
import type { Post } from './post.ts'
import type { Message } from './types.ts'

const PRIORITY = { high: 4, medium: 3, low: 2 }

/** A header holds only ASCII. ntfy reads RFC 2047, so text that looks like it is encoded too. */
const headerText = (text: string): string =>
  /[^ -~]|=\?/.test(text) ? `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=` : text

export function ntfyPost(token: string | null, message: Message): Post {
  const headers = {
    'content-type': 'text/plain; charset=utf-8',
    title: headerText(message.title),
    priority: PRIORITY[message.urgency],
    click: new URL(message.url).href,
    ...(token ? { authorization: `Bearer ${token}` } : {}),
  }
  // In place of an empty body, ntfy shows the word "triggered".
  return { headers, body: plainText(message) || message.url }
}
