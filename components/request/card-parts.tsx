import { clsx } from 'clsx'
import { ExternalLink } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { CardSection } from '@/components/shared/card-section'
import { Badge, buttonClass, Markdown, Notice, RevealedText } from '@/components/ui'
import type { BeckonRequest } from '@/lib/contract/requests'
import { CARD } from '@/lib/core/wording/card-words'
import { describeInteraction } from '@/lib/core/wording/interaction-words'
import { KIND_LABELS, titleOf } from '@/lib/core/wording/request-words'
import { describeWaiting, PLAN } from '@/lib/core/wording/session-words'
import { RequestIcon } from './request-icon'

export const HEADING_ID = 'request-heading'
const COLUMN = 'mx-auto w-full max-w-192 px-4 lg:px-6'

function SkillPlace({ request }: { request: BeckonRequest }): ReactNode {
  if (!request.interaction) return null
  const [place, stakes] = describeInteraction(request.interaction)
  return (
    <div className="wrap-anywhere text-muted text-xs">
      <p className="font-medium">
        <RevealedText text={place} />
      </p>
      {request.status === 'pending' && <RevealedText text={stakes} />}
    </div>
  )
}

/** The part of a card that scrolls, under its heading. The bars above and below it never cover the focus. */
export function CardBody({ request, children }: { request: BeckonRequest; children: ReactNode }): ReactElement {
  const { kind, status, urgency, topic } = request
  const question = titleOf(request)
  const [waiting, consequence] = describeWaiting(request) ?? []
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a card may hold no control, and must still scroll by keyboard
    <div tabIndex={0} data-scrolls className="relative min-h-0 flex-1 scroll-py-4 overflow-y-auto -outline-offset-2">
      <div className={clsx(COLUMN, 'flex flex-col gap-4 py-4')}>
        <div className="space-y-1.5">
          <p className="flex flex-wrap items-center gap-x-1.5 text-muted text-xs">
            <RequestIcon request={request} className="size-3.5!" />
            <span className={clsx('font-medium', kind === 'question' && 'text-accent-ink')}>{KIND_LABELS[kind]}</span>
            {kind === 'question' && <span>· {CARD.grantsNothing}</span>}
            {kind === 'plan' && <span>· {PLAN.grantsNothing}</span>}
            {topic && (
              <span className="wrap-anywhere">
                · <RevealedText text={topic} />
              </span>
            )}
            {urgency === 'high' && status === 'pending' && <Badge tone="warning">Urgent</Badge>}
            {waiting && (
              <span className="flex items-center gap-1.5 max-lg:basis-full max-lg:pl-1 lg:ml-auto">
                <span
                  className={clsx(
                    'size-1.5 rounded-full',
                    request.agent_waiting ? 'bg-success' : 'border border-control',
                  )}
                />
                {waiting}
              </span>
            )}
          </p>
          <h2
            id={HEADING_ID}
            tabIndex={-1}
            className={clsx(
              'wrap-anywhere whitespace-pre-line',
              question.length > 200 ? 'font-medium' : 'font-semibold text-lg tracking-tight',
            )}
          >
            <RevealedText text={question} />
          </h2>
          <SkillPlace request={request} />
        </div>
        {children}
        {/* Last, since it can come at any moment, and must not move an option from under a finger. */}
        {consequence && <p className="text-muted text-xs">{consequence}</p>}
      </div>
    </div>
  )
}

export function CardFooter({ children }: { children: ReactNode }): ReactElement {
  return (
    <div className="shrink-0 border-t pb-[env(safe-area-inset-bottom)]">
      <div className={clsx(COLUMN, 'flex flex-col gap-2 py-3')}>{children}</div>
    </div>
  )
}

export function AgentClaim({ request }: { request: BeckonRequest }): ReactNode {
  if (!request.context?.trim()) return null
  return (
    <CardSection title={CARD.claim}>
      <div className="border-l-2 pl-3">
        <Markdown text={request.context} />
      </div>
    </CardSection>
  )
}

/** The host is drawn as the browser will resolve it, so a look-alike shows as `xn--…` and `user@` cannot mislead. */
export function ExternalStep({ request }: { request: BeckonRequest }): ReactNode {
  const url = request.external_url && URL.parse(request.external_url)
  if (!url) return null
  const open = (
    <a href={url.href} target="_blank" rel="noreferrer" className={buttonClass()}>
      Open the site
    </a>
  )
  return (
    <Notice tone="accent" icon={ExternalLink} action={open}>
      <p className="wrap-anywhere">
        Do this at <strong className="font-semibold">{url.host}</strong>, then confirm here.
      </p>
      <p className="wrap-anywhere font-mono text-muted text-xs">{url.href}</p>
    </Notice>
  )
}

/** A card has one form at most: its answer, or its edited arguments. */
export const FORM_ID = 'request-form'
export const cardForm = (): HTMLFormElement | null => document.querySelector(`form#${FORM_ID}`)
export const focusForm = (): void =>
  cardForm()?.querySelector<HTMLElement>(':is(input, textarea, select, button):enabled')?.focus()
