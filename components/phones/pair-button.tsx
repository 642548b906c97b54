'use client'

import { CircleCheck, QrCode as QrIcon } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'
import { useAction } from '@/components/queries/api'
import {
  Button,
  CodeBlock,
  CopyButton,
  Dialog,
  DialogDone,
  EmptyState,
  Notice,
  toastError,
  useClock,
} from '@/components/ui'
import type { Output } from '@/lib/contract/operation'
import { type Phone, startPairing, withdrawPairing } from '@/lib/contract/phones'
import { isLoopback } from '@/lib/core/scopes/hosts'
import { QrCode } from './qr-code'

type Pairing = Output<typeof startPairing>

function OutOfReach({ url }: { url: string }): ReactNode {
  const { hostname, port } = new URL(url)
  if (!isLoopback(hostname)) return null
  return (
    <Notice tone="warning" title={`A phone cannot open ${hostname}`}>
      <p className="mb-2">Give Beckon a private address first. With Tailscale on both, use the one that it prints:</p>
      <CodeBlock
        code={`tailscale serve --bg ${port || 80}\nBECKON_PUBLIC_URL=https://NAME.ts.net \\\n  beckon up`}
        label="Copy the commands"
      />
    </Notice>
  )
}

function Code({ pairing: { url, expires_at }, renew }: { pairing: Pairing; renew: ReactNode }): ReactElement {
  const seconds = useClock((now) => Math.max(0, Math.floor((Date.parse(expires_at) - now) / 1000)))
  return (
    <div className="flex flex-col gap-3">
      <OutOfReach url={url} />
      <div className="mx-auto grid size-56 place-items-center overflow-clip rounded-xl border bg-subtle">
        {seconds > 0 ? <QrCode text={url} label="Pairing code" /> : renew}
      </div>
      <div className="flex min-h-8 items-center justify-center gap-1 text-muted text-xs tabular-nums">
        {seconds > 0 ? (
          <>
            Works once, for {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, '0')} more
            <CopyButton text={url} label="Copy the link" />
          </>
        ) : (
          'This code has expired.'
        )}
      </div>
    </div>
  )
}

/** `phones` is live, so the dialog says at once who used the code. Closing it withdraws an unused one. */
export function PairButton({ phones }: { phones: readonly Phone[] }): ReactElement {
  const [shown, setShown] = useState<{ pairing: Pairing; earlier: string[] }>()
  const start = useAction(startPairing, {
    onSuccess: (pairing) => setShown({ pairing, earlier: phones.map(({ id }) => id) }),
    onError: toastError,
  })
  const withdraw = useAction(withdrawPairing, { onError: toastError })
  const paired = shown && phones.find(({ id }) => !shown.earlier.includes(id))
  const button = (label: string): ReactElement => (
    <Button icon={QrIcon} busy={start.isPending || withdraw.isPending} onClick={() => start.mutate({})}>
      {label}
    </Button>
  )
  function close(): void {
    if (!paired) withdraw.mutate({})
    setShown(undefined)
  }
  return (
    <>
      {button('Pair a phone')}
      <Dialog
        open={shown !== undefined}
        onClose={close}
        title="Pair a phone"
        description={!paired && 'Scan this with its camera. Whoever scans it first can decide as you.'}
      >
        {paired ? (
          <div role="status">
            <EmptyState icon={CircleCheck} title={`${paired.name} is paired`}>
              If that is not yours, revoke it under Settings → Account.
            </EmptyState>
            <DialogDone />
          </div>
        ) : (
          shown && <Code pairing={shown.pairing} renew={button('New code')} />
        )}
      </Dialog>
    </>
  )
}
