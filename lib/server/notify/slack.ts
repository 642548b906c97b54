import { clip } from '../../core/wording/clip.ts'
import { headline } from './message.ts'
import type { Post } from './post.ts'
import type { Message } from './types.ts'

/** Unescaped, `<!channel>` pings and `<url|label>` disguises a link. Slack's look-alikes ping on a bare `@all` too. */
const inert = (text: string): string =>
  text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/(?<![a-z\d])@(?=\w)/gi, '@\u2060')

const plain = (text: string, max: number = 2000): object => ({
  type: 'plain_text',
  text: clip(inert(text), max),
  emoji: false,
})

export function slackPost(message: Message): Post {
  const { title, lines, fields, url } = message
  // Slack reports each click on a button, even a link's, and shows a warning when no app is there to hear it.
  const link = {
    type: 'mrkdwn',
    text: `*<${new URL(url).href.replaceAll('&', '&amp;').replaceAll('|', '%7C')}|Open in Beckon>*`,
    verbatim: true,
  }
  const blocks = [
    { type: 'header', text: plain(title, 150) },
    ...lines.map((line) => ({ type: 'section', text: plain(line) })),
    ...(fields.length > 0
      ? [{ type: 'section', fields: fields.map(([label, value]) => plain(`${label}: ${value}`)) }]
      : []),
    { type: 'section', text: link },
  ]
  const text = inert(headline(message))
  const body = { text, blocks, mrkdwn: false, unfurl_links: false, unfurl_media: false }
  return { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }
}
