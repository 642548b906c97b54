'use client'

import { useQuery } from '@tanstack/react-query'
import { ShieldCheck } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { call, useOperation } from '@/components/queries/api'
import { Button, formatDateTime, Notice } from '@/components/ui'
import { type ChainCheck, checkChain } from '@/lib/contract/audit'

/** Sealing takes about a second, so a wait this long means that it has stopped. */
const STALLED_MS = 60_000

const count = (value: number): string => value.toLocaleString()

/** Each stretch starts at the checkpoint that the one before it proved. */
async function checkAll(signal: AbortSignal, report: (check: ChainCheck) => void): Promise<ChainCheck> {
  for (let after = 0; ; ) {
    const check = await call(checkChain, { query: { after }, signal })
    if (!check.ok || check.to >= check.sealed) return { ...check, from: 1 }
    report(check)
    after = check.to
  }
}

function describeCheck({ from, to, fault }: ChainCheck): { title: string; text: string } {
  if (fault)
    return {
      title: `The chain is broken at event ${count(fault.seq)}`,
      text: 'The stored trail is not what Beckon signed. Export it, run “beckon verify”, and compare it with an earlier export.',
    }
  if (to === 0)
    return { title: 'Nothing is sealed yet', text: 'Events join the chain about a second after they happen.' }
  return from === 1
    ? { title: 'The chain verifies', text: `Every event from 1 to ${count(to)} matches its hash and signature.` }
    : {
        title: 'The newest events verify',
        text: `Events ${count(from)} to ${count(to)} match their hashes and signatures. Earlier ones were not checked.`,
      }
}

export function ChainStatus(): ReactElement {
  const newest = useOperation(checkChain, {}, { live: false })
  const [progress, setProgress] = useState<ChainCheck>()
  const whole = useQuery({
    queryKey: [checkChain.path, 'whole'],
    queryFn: ({ signal }) => checkAll(signal, setProgress).finally(() => setProgress(undefined)),
    enabled: false,
    gcTime: 0,
    meta: { live: false },
  })
  const action = (
    <Button size="sm" busy={whole.isFetching} onClick={() => whole.refetch()}>
      Check all
    </Button>
  )
  // A fault that either check found is never hidden by the other's result.
  const {
    data: check,
    error,
    dataUpdatedAt,
  } = [whole, newest].find(({ data }) => data?.fault) ?? (whole.isFetched ? whole : newest)
  if (whole.isFetching || (!check && !error))
    return (
      <Notice role="status" title="Checking the chain…" action={action}>
        {progress
          ? `${count(progress.to)} of ${count(progress.sealed)} events so far.`
          : 'Reading hashes and signatures.'}
      </Notice>
    )
  if (error || !check)
    return (
      <Notice role="status" tone="warning" title="The chain could not be checked" action={action}>
        {error?.message}
      </Notice>
    )
  const { title, text } = describeCheck(check)
  const since = check.unsealed_since
  const stalled = since !== null && dataUpdatedAt - Date.parse(since) > STALLED_MS
  const tone = check.fault ? 'danger' : stalled ? 'warning' : check.to > 0 ? 'success' : 'neutral'
  return (
    <Notice role="status" tone={tone} icon={tone === 'success' ? ShieldCheck : undefined} title={title} action={action}>
      {text} {stalled && `Events since ${formatDateTime(since)} are not sealed; see the server’s log.`}
    </Notice>
  )
}
