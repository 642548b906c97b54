'use client'

import { useMutation } from '@tanstack/react-query'
import { BellOff, BellRing } from 'lucide-react'
import type { ReactElement } from 'react'
import { useList, useMe, useOperation } from '@/components/queries/api'
import { WHOLE_LIST } from '@/components/queries/team'
import { Button, EmptyState, FieldError, ListCard, Notice, QueryState, Section, toast } from '@/components/ui'
import { type Channel, listChannels } from '@/lib/contract/channels'
import { getNotificationSettings } from '@/lib/contract/notifications'
import { getSlack } from '@/lib/contract/slack'
import { ChannelRow, DeleteButton, TestButton } from './channel-row'
import { SettingsForm } from './settings-form'
import { SlackLinkSection } from './slack-link'
import { subscribeThisBrowser } from './subscribe'

const NO_CHANNELS = (
  <EmptyState icon={BellOff} title="You have no channel of your own yet">
    Turn on push here, or on your phone after adding Beckon to its home screen.
  </EmptyState>
)

function OwnChannels(): ReactElement {
  const me = useMe()
  const slack = useOperation(getSlack, {}).data
  const unlinked = slack?.link ? undefined : slack?.app?.channel_id
  const isOwn = ({ id, personal, person_id }: Channel): boolean =>
    personal && (person_id ?? me.id) === me.id && id !== unlinked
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
      <ListCard label="Your channels" query={channels} empty={NO_CHANNELS}>
        {(all) =>
          all.filter(isOwn).map((each) => (
            <ChannelRow key={each.id} channel={each} detail={each.kind === 'email' ? `To ${me.email}` : undefined}>
              <TestButton channel={each} />
              {each.kind === 'push' && <DeleteButton channel={each} />}
            </ChannelRow>
          ))
        }
      </ListCard>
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
      <SlackLinkSection />
      <Section
        title="When and how"
        description="Press channels in the order that they should be tried. One that you do not have is passed over."
      >
        <QueryState query={settings}>{(data) => <SettingsForm settings={data} />}</QueryState>
      </Section>
    </>
  )
}
