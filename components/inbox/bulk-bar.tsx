'use client'

import { useMutation, useQueryClient } from '@tanstack/react-query'
import { X } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useRef, useState, useSyncExternalStore } from 'react'
import { useOffline } from '@/components/frame/banners'
import { isComposing, nameKeyPress } from '@/components/frame/keys'
import { useCommands } from '@/components/frame/shortcuts'
import { call } from '@/components/queries/api'
import { isOnChecked } from '@/components/request/aim'
import { forgetDrafts, isBegunOnCard } from '@/components/request/draft'
import { tellAim, useAim } from '@/components/request/use-aim'
import { ScopeList } from '@/components/shared'
import { ActionView } from '@/components/shared/action-view'
import { watchDrafts } from '@/components/shared/drafts'
import { Button, ConfirmDialog, Field, IconButton, RevealedText, Textarea, toast, toastError } from '@/components/ui'
import { decideRequests } from '@/lib/contract/request-operations'
import type { BeckonRequest } from '@/lib/contract/requests'
import { plural } from '@/lib/core/wording/grammar'
import type { Checks } from './use-checks'

const BATCH = 200

type Bulk = { decision: 'approve' | 'deny'; requests: BeckonRequest[] }

function whyNotTogether(requests: BeckonRequest[]): string | undefined {
  if (requests.some(({ risk_level }) => risk_level === 'high')) return 'High-risk requests are allowed one at a time.'
  if (requests.some(({ dimension }) => dimension !== 'authority')) return 'Questions are answered one at a time.'
  if (requests.some(({ viewer }) => !viewer?.can_decide)) return 'Some of these are beyond your authority.'
  if (requests.some(({ id }) => isBegunOnCard(id)))
    return 'One of these has your edit, note or denial on its card. Decide it there.'
  const needsCard = requests.some(
    ({ kind, schema, options, external_url, approvals }) =>
      (kind !== 'call' && kind !== 'consent') || schema || options || external_url || approvals.length > 0,
  )
  return needsCard ? 'Some of these must be read on their own card.' : undefined
}

async function decideAll(
  { decision, requests }: Bulk,
  comment: string | undefined,
): Promise<{ decided: number; refusals: string[] }> {
  const outcome = { decided: 0, refusals: [] as string[] }
  for (let start = 0; start < requests.length; start += BATCH) {
    const batch = requests.slice(start, start + BATCH)
    const revisions = Object.fromEntries(batch.map(({ id, revision }) => [id, revision]))
    const ids = Object.keys(revisions)
    const { decided, failed } = await call(decideRequests, { body: { ids, decision, comment, revisions } })
    decided.forEach(forgetDrafts)
    outcome.decided += decided.length
    outcome.refusals.push(...failed.map(({ detail }) => detail))
  }
  return outcome
}

function BulkDialog({ bulk, onClose, onDone }: { bulk: Bulk; onClose: () => void; onDone: () => void }): ReactElement {
  const client = useQueryClient()
  const [note, setNote] = useState('')
  const approving = bulk.decision === 'approve'
  const count = plural(bulk.requests.length, 'request')
  const offline = useOffline()
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => (offline ? Promise.reject(offline) : decideAll(bulk, note.trim() || undefined)),
    onMutate: () => tellAim({ type: 'sent' }),
    onSuccess: async ({ decided, refusals }) => {
      if (decided > 0) toast(`${approving ? 'Approved' : 'Denied'} ${plural(decided, 'request')}`)
      if (refusals.length > 0)
        toastError(new Error(`${plural(refusals.length, 'request')} could not be decided. ${refusals[0]}`))
      await client.invalidateQueries()
      onDone()
    },
  })
  // Only denying: the same key opens the dialog for allowing, and a double press must not confirm it unread.
  function denyOnKey({ nativeEvent: press }: KeyboardEvent): void {
    if (approving || isPending || press.repeat || isComposing(press)) return
    if (nameKeyPress(press) === 'Mod+Enter') mutate()
  }
  return (
    <ConfirmDialog
      wide={approving}
      danger={!approving}
      title={approving ? `Allow ${count}, once each?` : `Deny ${count}?`}
      confirmLabel={approving ? `Allow ${count}` : `Deny ${count}`}
      busy={isPending}
      error={error?.message}
      onClose={onClose}
      onConfirm={mutate}
    >
      <Field label="Note to the agents" optional>
        <Textarea
          value={note}
          maxLength={4000}
          onChange={(event) => setNote(event.target.value)}
          onKeyDown={denyOnKey}
        />
      </Field>
      <ul className={approving ? 'space-y-4' : 'list-disc space-y-1 pl-5'}>
        {bulk.requests.map(({ id, agent, question, action, scopes }) => (
          <li key={id} className="wrap-anywhere space-y-1.5">
            <p>
              <RevealedText text={question} /> <span className="text-muted">· {agent.name}</span>
            </p>
            {approving && action && <ActionView action={action} />}
            {approving && <ScopeList scopes={scopes} />}
          </li>
        ))}
      </ul>
    </ConfirmDialog>
  )
}

export function BulkBar({ checks, onDone }: { checks: Checks; onDone: () => void }): ReactElement {
  const { requests } = checks
  // The dialog keeps the requests that it opened with, so what is decided is what was read.
  const [bulk, setBulk] = useState<Bulk>()
  const allow = useRef<HTMLButtonElement>(null)
  const none = requests.length === 0
  const obstacle = useSyncExternalStore(watchDrafts, () => whyNotTogether(requests))
  const review = (decision: Bulk['decision']): void => setBulk(none ? undefined : { decision, requests })
  // These outrank the open card's keys, so that a key meant for many never decides just that one.
  const command = { priority: 2, disabled: !useAim(isOnChecked) }
  useCommands([
    { ...command, group: 'Selected', label: 'Deny the selected requests', keys: ['D'], run: () => review('deny') },
    { ...command, label: 'Focus Allow', keys: ['A'], run: () => allow.current?.focus() },
    {
      ...command,
      group: obstacle ? undefined : 'Selected',
      label: 'Allow each once',
      keys: ['Mod+Enter'],
      run: () => obstacle ?? review('approve'),
    },
  ])
  return (
    <section
      aria-label="Selected requests"
      data-bulk
      className="shrink-0 space-y-2 border-t p-3 pb-[max(0.75rem,env(safe-area-inset-bottom))]"
    >
      <div className="flex items-center gap-1">
        <p role="status" className="flex-1 font-medium">
          {requests.length} selected
        </p>
        <Button variant="ghost" size="sm" onClick={checks.all}>
          Select all
        </Button>
        <IconButton icon={X} label="Clear the selection" onClick={() => checks.setSelecting(false)} />
      </div>
      {obstacle && <p className="text-muted text-xs">{obstacle}</p>}
      <div className="flex gap-2 touch:gap-3">
        <Button variant="danger-quiet" keys="D" disabled={none} onClick={() => review('deny')} className="grow">
          Deny…
        </Button>
        <Button
          ref={allow}
          keys="A"
          disabled={none || obstacle !== undefined}
          onClick={() => review('approve')}
          className="grow"
        >
          Allow each once…
        </Button>
      </div>
      {bulk && <BulkDialog bulk={bulk} onClose={() => setBulk(undefined)} onDone={onDone} />}
    </section>
  )
}
