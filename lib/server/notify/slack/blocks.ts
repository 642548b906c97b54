import type { KnownBlock, PlainTextElement } from '@slack/web-api'
import { clip } from '../../../core/wording/clip.ts'

/** Unescaped, `<!channel>` pings and `<url|label>` disguises a link. Slack's look-alikes ping on a bare `@all` too. */
export const inert = (text: string): string =>
  text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/(?<![a-z\d])@(?=\w)/gi, '@\u2060')

export const plain = (text: string, max: number = 2000): PlainTextElement => ({
  type: 'plain_text',
  text: clip(inert(text), max),
  emoji: false,
})

export const paragraph = (text: string): KnownBlock => ({ type: 'section', text: plain(text) })

/** Not a button: Slack reports each click on one, even a link's, and shows a warning when no app is there to hear it. */
export const linkBlock = (url: string): KnownBlock => ({
  type: 'section',
  text: {
    type: 'mrkdwn',
    text: `*<${new URL(url).href.replaceAll('&', '&amp;').replaceAll('|', '%7C')}|Open in Beckon>*`,
    verbatim: true,
  },
})

/** A message's body. `text` is what a phone's notification shows. */
export interface Content {
  text: string
  blocks: KnownBlock[]
}

export const AS_WRITTEN = { mrkdwn: false, unfurl_links: false, unfurl_media: false } as const

/** Beckon's own words to one person, with the page where they can go on. */
export const noticeContent = (words: string, url: string): Content => ({
  text: inert(words),
  blocks: [paragraph(words), linkBlock(url)],
})
