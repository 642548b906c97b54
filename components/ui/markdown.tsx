import type { ReactElement } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { revealHidden } from '@/lib/core/wording/reveal'

const Heading: Components['h1'] = ({ children }) => <p className="font-semibold">{children}</p>

// The text is an agent's: it may not load anything, disguise a link or add to the page's outline.
const COMPONENTS: Components = {
  ...Object.fromEntries(['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((tag) => [tag, Heading])),
  img: ({ alt }) => <span className="text-muted">[Image not loaded{alt ? `: ${alt}` : ''}]</span>,
  input: ({ checked }) => <span>{checked ? '☑' : '☐'}</span>,
  th: ({ children }) => <th>{children}</th>,
  td: ({ children }) => <td>{children}</td>,
  a: ({ href = '', children }) => {
    if (!/^https?:\/\//i.test(href) || !URL.canParse(href)) return <span>{children}</span>
    const url = new URL(href)
    return (
      <>
        <a href={url.href} target="_blank" rel="noreferrer" className="link">
          {children}
        </a>
        {children !== url.href && <span className="text-muted"> ({url.host})</span>}
      </>
    )
  },
}

/** Markdown with raw HTML shown as text, no images, and the real host beside every link. */
export function Markdown({ text }: { text: string }): ReactElement {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {revealHidden(text.replaceAll('\r\n', '\n'))}
      </ReactMarkdown>
    </div>
  )
}
