'use client'

import { useMutation } from '@tanstack/react-query'
import { BellOff, BellRing } from 'lucide-react'
import type { ReactElement } from 'react'
import { useList, useMe, useOperation } from '@/components/queries/api'
import { WHOLE_LIST } from '@/components/queries/team'
import { Button, Card, EmptyState, FieldError, Notice, QueryState, Section, toast } from '@/components/ui'
import { type Channel, listChannels } from '@/lib/contract/channels'
import { getNotificationSettings } from '@/lib/contract/notifications'
import { ChannelRow, DeleteButton, TestButton } from './channel-row'
import { SettingsForm } from './settings-form'
import { subscribeThisBrowser } from './subscribe'

function OwnList({ channels }: { channels: Channel[] }): ReactElement {
  const me = useMe()
  const own = channels.filter(({ personal, person_id }) => personal && (person_id ?? me.id) === me.id)
  if (own.length === 0)
    return (
      <EmptyState icon={BellOff} title="You have no channel of your own yet">
        Turn on push here, or on your phone after adding Beckon to its home screen.
      </EmptyState>
    )
  return (
    <ul aria-label="Your channels" className="divide-y">
      {own.map((channel) => (
        <ChannelRow key={channel.id} channel={channel} detail={channel.kind === 'email' ? `To ${me.email}` : undefined}>
          <TestButton channel={channel} />
          {channel.kind === 'push' && <DeleteButton channel={channel} />}
        </ChannelRow>
      ))}
    </ul>
  )
}

function OwnChannels(): ReactElement {
  const channels = useList(listChannels, WHOLE_LIST)
  const subscribe = useMutation({
    mutationFn: subscribeThisBrowser,
    onSuccess: () => toast('Push is on in this browser.'),
    onSettled: () => channels.refetch(),
  })
  return (
    <Section
      title="Your channels"
      description="For the requests that go to you. An admin sets up email, Slack and ntfy under Channels."
      actions={
        <Button icon={BellRing} busy={subscribe.isPending} onClick={() => subscribe.mutate()}>
          Push to this browser
        </Button>
      }
    >
      <FieldError>{subscribe.error?.message}</FieldError>
      <Card flush>
        <QueryState query={channels}>{(all) => <OwnList channels={all} />}</QueryState>
      </Card>
    </Section>
  )
}

export function NotificationsPage(): ReactElement {
  const { canAct } = useMe()
  const settings = useOperation(getNotificationSettings, {})
  if (!canAct) return <Notice>No request goes to an auditor, so there is nothing to notify you of.</Notice>
  return (
    <>
      <OwnChannels />
      <Section
        title="When and how"
        description="Press channels in the order that they should be tried. One that you do not have is passed over."
      >
        <QueryState query={settings}>{(data) => <SettingsForm settings={data} />}</QueryState>
      </Section>
    </>
  )
}
