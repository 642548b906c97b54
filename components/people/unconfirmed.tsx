'use client'

import { DatabaseBackup } from 'lucide-react'
import { usePathname } from 'next/navigation'
import { type ReactElement, useState } from 'react'
import { useMe, useOperation } from '@/components/queries/api'
import { ActionButton } from '@/components/shared'
import { ConfirmAction } from '@/components/shared/confirm-action'
import { Button, ButtonLink, Card, Checkbox, Code, Notice, RevealedText, Section, toast } from '@/components/ui'
import { confirmRestored, type Unconfirmed as Item, listUnconfirmed, rejectRestored } from '@/lib/contract/restore'

const GROUPS: Record<Item['kind'], string> = {
  person: 'People',
  agent: 'Agents',
  token: 'Personal tokens',
  channel: 'Channels',
}

const useUnconfirmed = (): Item[] => useOperation(listUnconfirmed, {}, { enabled: useMe().isAdmin }).data?.items ?? []

export function UnconfirmedBanner(): ReactElement | null {
  const { length } = useUnconfirmed()
  if (usePathname() === '/people' || length === 0) return null
  const review = (
    <ButtonLink size="sm" href="/people">
      Review access
    </ButtonLink>
  )
  return (
    <Notice role="status" tone="warning" icon={DatabaseBackup} action={review}>
      <strong className="font-medium">Beckon was restored from a backup.</strong> The people, agents, tokens and
      channels in it are stopped until you confirm them: {length} left.
    </Notice>
  )
}

/** For an admin, after a restore: all that does not work until they vouch for it. */
export function Unconfirmed(): ReactElement | null {
  const items = useUnconfirmed()
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set())
  const [rejecting, setRejecting] = useState(false)
  if (items.length === 0) return null
  const all = items.map(({ id }) => id)
  const ids = all.filter((id) => ticked.has(id))
  const toggle = (id: string): void =>
    setTicked(new Set(ticked.has(id) ? ids.filter((each) => each !== id) : [...ids, id]))
  return (
    <Section
      title="Stopped since the restore"
      description="A backup does not know what was revoked after it. Confirm what should still work, and reject the rest."
    >
      <Card className="space-y-4">
        {Object.entries(GROUPS).map(([kind, title]) => {
          const group = items.filter((item) => item.kind === kind)
          return (
            group.length > 0 && (
              <fieldset key={kind} className="wrap-anywhere min-w-0">
                <legend className="mb-1 font-medium">{title}</legend>
                {kind === 'person' && (
                  <p className="mb-2 text-muted text-xs">
                    Each gets back the password that they had then. For anyone who has changed it since, run{' '}
                    <Code>beckon reset-password</Code> instead.
                  </p>
                )}
                <div className="grid gap-x-6 gap-y-1 lg:grid-cols-2">
                  {group.map(({ id, name, detail }) => (
                    <Checkbox
                      key={id}
                      label={<RevealedText text={name} />}
                      hint={<RevealedText text={detail} />}
                      checked={ticked.has(id)}
                      onChange={() => toggle(id)}
                    />
                  ))}
                </div>
              </fieldset>
            )
          )
        })}
        <div className="flex flex-wrap items-center gap-2 border-t pt-4">
          <Checkbox
            className="min-w-28 flex-1"
            label="Select all"
            checked={ids.length === all.length}
            onChange={(event) => setTicked(new Set(event.target.checked ? all : []))}
          />
          <Button variant="danger-quiet" disabled={ids.length === 0} onClick={() => setRejecting(true)}>
            Reject
          </Button>
          <ActionButton
            variant="primary"
            disabled={ids.length === 0}
            operation={confirmRestored}
            input={{ body: { ids } }}
            onDone={() => toast('Confirmed')}
          >
            Confirm
          </ActionButton>
        </div>
      </Card>
      {rejecting && (
        <ConfirmAction
          danger
          title={`Reject the ${ids.length} selected?`}
          description="People are deactivated, keys and tokens are revoked, and channels are deleted."
          confirmLabel="Reject selected"
          operation={rejectRestored}
          input={{ body: { ids } }}
          onClose={() => setRejecting(false)}
        />
      )}
    </Section>
  )
}
