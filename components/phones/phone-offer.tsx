'use client'

import { useMutation } from '@tanstack/react-query'
import { BellRing } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { subscribeThisBrowser } from '@/components/notifications/subscribe'
import { useMe } from '@/components/queries/api'
import { Button, toast, toastError } from '@/components/ui'
import { PairButton } from './pair-button'
import { usePhones } from './use-phones'

function PushButton({ onDone }: { onDone: () => unknown }): ReactElement {
  const subscribe = useMutation({
    mutationFn: subscribeThisBrowser,
    onSuccess: () => toast('This phone is told when a session needs you.'),
    onError: toastError,
    onSettled: onDone,
  })
  return (
    <Button size="sm" icon={BellRing} busy={subscribe.isPending} onClick={() => subscribe.mutate()}>
      Notify me
    </Button>
  )
}

/** The next step away from the desk: at the desk, pairing a phone; on that phone, turning its notifications on. */
export function PhoneOffer(): ReactNode {
  const { canAct } = useMe()
  const { data: phones, refetch } = usePhones()
  if (!phones || !canAct) return null
  const here = phones.find(({ current }) => current)
  if (here) return !here.notified && <PushButton onDone={refetch} />
  return (
    <span className="touch:hidden">
      <PairButton phones={phones} />
    </span>
  )
}
