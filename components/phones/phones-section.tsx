'use client'

import { Smartphone } from 'lucide-react'
import type { ReactElement } from 'react'
import { ConfirmButton } from '@/components/shared/confirm-action'
import { Badge, Button, EmptyState, ListCard, RelativeTime, RevealedText, Section } from '@/components/ui'
import { type Phone, revokePhone } from '@/lib/contract/phones'
import { PairButton } from './pair-button'
import { usePhones, useThisPhone } from './use-phones'

function PhoneRow({ phone: { id, name, paired_at, expires_at, current } }: { phone: Phone }): ReactElement {
  return (
    <li className="flex items-center gap-3 px-4 py-3">
      <Smartphone aria-hidden className="size-4 shrink-0 text-muted" />
      <div className="min-w-0 flex-1">
        <p className="wrap-anywhere font-medium">
          <RevealedText text={name} /> {current && <Badge>This phone</Badge>}
        </p>
        <p className="text-muted text-xs">
          Paired <RelativeTime time={paired_at} /> · {Date.parse(expires_at) > Date.now() ? 'expires' : 'expired'}{' '}
          <RelativeTime time={expires_at} />
        </p>
      </div>
      <ConfirmButton
        button={(ask) => (
          <Button size="sm" variant="danger-quiet" aria-label={`Revoke ${name}`} onClick={ask}>
            Revoke
          </Button>
        )}
        danger
        title={`Revoke “${name}”?`}
        description="It is signed out at once, gets no more notifications, and loses any passkey that was added on it. What it allowed stays allowed."
        confirmLabel="Revoke phone"
        operation={revokePhone}
        input={{ params: { id } }}
      />
    </li>
  )
}

export function PhonesSection(): ReactElement {
  const phones = usePhones()
  const onPhone = useThisPhone()
  return (
    <Section
      title="Phones"
      description="A paired phone decides requests and steers sessions. It cannot make tokens, or change your account or the team."
      actions={phones.data && !onPhone && <PairButton phones={phones.data} />}
    >
      <ListCard label="Phones" query={phones} empty={<EmptyState icon={Smartphone} title="No phone is paired" />}>
        {(all) => all.map((phone) => <PhoneRow key={phone.id} phone={phone} />)}
      </ListCard>
    </Section>
  )
}
