import type { KnownBlock } from '@slack/web-api'
import { headline } from '../message.ts'
import type { Post } from '../post.ts'
import type { Message } from '../types.ts'
import { AS_WRITTEN, type Content, inert, linkBlock, paragraph, plain } from './blocks.ts'

/** A message that only tells, and links. */
export function messageContent(message: Message): Content {
  const { title, lines, fields, url } = message
  const blocks: KnownBlock[] = [{ type: 'header', text: plain(title, 150) }, ...lines.map(paragraph)]
  if (fields.length > 0) blocks.push({ type: 'section', fields: fields.map((field) => plain(field.join(': '))) })
  return { text: inert(headline(message)), blocks: [...blocks, linkBlock(url)] }
}

/** For an incoming webhook. */
export const slackPost = (message: Message): Post => ({
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify({ ...messageContent(message), ...AS_WRITTEN }),
})
