'use client'

import { Link2 } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'
import { useThisPhone } from '@/components/phones/use-phones'
import { useOperation } from '@/components/queries/api'
import { ActionButton } from '@/components/shared'
import { CodeBlock, RevealedText, Section, toast, useClock } from '@/components/ui'
import { getSlack, type Slack, type SlackCode, startSlackLink, unlinkSlack } from '@/lib/contract/slack'
import { ConnectionBadge, SlackCard } from './slack-app'

type Props = { app: NonNullable<Slack['app']> }

function Unlinked({ app }: Props): ReactElement {
  const [code, setCode] = useState<SlackCode>()
  const onPhone = useThisPhone()
  const expired = useClock((now) => code !== undefined && now > Date.parse(code.expires_at))
  const start = (
    <ActionButton size="sm" icon={Link2} operation={startSlackLink} input={{}} onDone={setCode}>
      {code ? 'Get a new code' : 'Link your Slack account'}
    </ActionButton>
  )
  return (
    <SlackCard actions={app.enabled && !onPhone && start}>
      {code && !expired ? (
        <div className="space-y-2">
          <p>
            Send this in any conversation in {app.name}, within 10 minutes. Whoever sends it can act as you, so show it
            to nobody.
          </p>
          <CodeBlock code={code.command} label="Copy the command" />
        </div>
      ) : (
        <p className="text-muted">
          {expired ? 'That code has expired.' : `You are not linked in ${app.name}.`}{' '}
          {!app.connected && <ConnectionBadge app={app} />}
        </p>
      )}
    </SlackCard>
  )
}

/** Drawn only where an admin has set up the app. */
export function SlackLinkSection(): ReactNode {
  const { app, link } = useOperation(getSlack, {}).data ?? {}
  if (!app) return null
  const unlink = (
    <ActionButton size="sm" operation={unlinkSlack} input={{}} onDone={() => toast('Unlinked.')}>
      Unlink
    </ActionButton>
  )
  return (
    <Section
      title="Answer in Slack"
      description="Once you are linked, your requests come as direct messages, and your clicks count."
    >
      {link ? (
        <SlackCard actions={unlink}>
          <p>
            Linked to{' '}
            <span className="font-medium">
              <RevealedText text={`@${link.user_name}`} />
            </span>{' '}
            in {app.name}. {!app.connected && <ConnectionBadge app={app} />}
          </p>
        </SlackCard>
      ) : (
        <Unlinked app={app} />
      )}
    </Section>
  )
}
