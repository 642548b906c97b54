'use client'

import { Megaphone, Pencil, Plus } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { PhoneNotice } from '@/components/phones/phone-notice'
import { useCanAdminister } from '@/components/phones/use-phones'
import { useList } from '@/components/queries/api'
import { usePeople, WHOLE_LIST } from '@/components/queries/team'
import { useEdited } from '@/components/shared/edit-form'
import { Button, EmptyState, IconButton, ListCard, Section } from '@/components/ui'
import { type Channel, listChannels } from '@/lib/contract/channels'
import { labelEventType } from '@/lib/core/wording/event-words'
import { AddChannelDialog } from './add-channel-dialog'
import { ChannelRow, DeleteButton, TestButton } from './channel-row'
import { DeliveriesSection } from './deliveries-section'
import { EditChannelDialog } from './edit-channel-dialog'
import { SlackAppSection } from './slack-app'

function describe({ kind, personal, events, to }: Channel, owner: string | undefined): string {
  if (personal) return owner ? `Requests for ${owner}` : 'Each person’s own requests'
  const carried = events.length > 3 ? `${events.length} events` : events.map(labelEventType).join(', ')
  return to.length > 0 ? `${carried}${kind === 'slack' ? ' · in' : ' to'} ${to.join(', ')}` : carried
}

function TeamChannel({ channel, onEdit }: { channel: Channel; onEdit: () => void }): ReactElement {
  const canAdminister = useCanAdminister()
  const owner = usePeople().data?.find(({ id }) => id === channel.person_id)
  return (
    <ChannelRow channel={channel} detail={describe(channel, owner?.name)}>
      {canAdminister && (
        <>
          <TestButton channel={channel} />
          <IconButton icon={Pencil} label={`Edit ${channel.name}`} onClick={onEdit} />
          <DeleteButton channel={channel} />
        </>
      )}
    </ChannelRow>
  )
}

const NO_CHANNELS = (
  <EmptyState icon={Megaphone} title="No channels yet">
    An agent that waits unnoticed is wasted. Send its requests to Slack, email or ntfy, or call a program back.
  </EmptyState>
)

export function ChannelsPage(): ReactElement {
  const canAdminister = useCanAdminister()
  const channels = useList(listChannels, WHOLE_LIST)
  const [edited, edit] = useEdited(channels.data)
  const [adding, setAdding] = useState(false)
  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      Add a channel
    </Button>
  )
  return (
    <>
      <PhoneNotice />
      <Section
        title="Channels"
        description="Where Beckon sends messages. Only an admin changes them."
        actions={canAdminister && add}
      >
        <ListCard label="Channels" query={channels} empty={NO_CHANNELS}>
          {(all) =>
            all
              .filter(({ kind }) => kind !== 'push')
              .map((channel) => <TeamChannel key={channel.id} channel={channel} onEdit={() => edit(channel)} />)
          }
        </ListCard>
        {edited && <EditChannelDialog channel={edited} onClose={() => edit(null)} />}
        {adding && <AddChannelDialog onClose={() => setAdding(false)} />}
      </Section>
      <SlackAppSection />
      <DeliveriesSection />
    </>
  )
}
