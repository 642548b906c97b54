'use client'

import { Trash2 } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { ActionButton } from '@/components/shared'
import { ConfirmButton } from '@/components/shared/confirm-action'
import { Badge, IconButton, RevealedText, toast, toastError } from '@/components/ui'
import { type Channel, deleteChannel, testChannel } from '@/lib/contract/channels'
import { KINDS } from './kinds'

export function TestButton({ channel: { id, name } }: { channel: Channel }): ReactElement {
  return (
    <ActionButton
      size="sm"
      aria-label={`Send a test to ${name}`}
      operation={testChannel}
      input={{ params: { id } }}
      onDone={({ error }) => (error ? toastError(new Error(`The test failed. ${error}`)) : toast('Test sent.'))}
    >
      Send a test
    </ActionButton>
  )
}

export function DeleteButton({ channel: { id, name } }: { channel: Channel }): ReactElement {
  return (
    <ConfirmButton
      button={(ask) => <IconButton icon={Trash2} label={`Remove ${name}`} onClick={ask} />}
      danger
      title={`Remove “${name}”?`}
      description="Nothing more is sent there, including what is still waiting."
      confirmLabel="Remove"
      operation={deleteChannel}
      input={{ params: { id } }}
    />
  )
}

type RowProps = { channel: Channel; detail?: string; children?: ReactNode }

/** One channel in a list. `children` are its buttons. */
export function ChannelRow({ channel, detail, children }: RowProps): ReactElement {
  const { name, host, enabled, last_error } = channel
  const { label, icon: Icon } = KINDS[channel.kind]
  return (
    <li className="flex flex-wrap items-center justify-end gap-x-3 gap-y-2 py-3 pr-3 pl-4">
      <div className="flex min-w-0 flex-1 basis-56 gap-3">
        <Icon aria-hidden className="mt-0.5 size-4 shrink-0 text-muted" />
        <div className="wrap-anywhere min-w-0">
          <p className="font-medium">
            <RevealedText text={name} /> {!enabled && <Badge>Off</Badge>}
          </p>
          <p className="text-muted text-xs">{[label, name !== host && host, detail].filter(Boolean).join(' · ')}</p>
          {last_error && <p className="mt-1 text-danger text-xs">The last send failed. {last_error}</p>}
        </div>
      </div>
      <div className="flex items-center gap-1 empty:hidden">{children}</div>
    </li>
  )
}
