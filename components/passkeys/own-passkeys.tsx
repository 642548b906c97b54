'use client'

import { Plus } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { usePreference } from '@/components/frame/preferences'
import { useAction, useMe, useOperation } from '@/components/queries/api'
import { ConfirmButton } from '@/components/shared/confirm-action'
import { Button, Card, Dialog, Field, FieldError, Notice, QueryState, Section, Select, Switch } from '@/components/ui'
import { listPasskeys, type Passkey, removePasskey, requireOwnPasskey } from '@/lib/contract/passkeys'
import { getTeam } from '@/lib/contract/team'
import { AddForm } from './add-form'
import { passkeyObstacle } from './address'
import { CodeButton } from './code-button'
import { PasskeyTable, PublicPasskeysLink } from './passkey-table'

function Remove({ passkey: { id, name } }: { passkey: Passkey }): ReactElement {
  return (
    <ConfirmButton
      button={(ask) => (
        <Button size="sm" variant="danger-quiet" aria-label={`Remove ${name}`} onClick={ask}>
          Remove
        </Button>
      )}
      danger
      title={`Remove “${name}”?`}
      description="Confirm with any of your passkeys. Other browsers that signed in with one are signed out. What it signed still verifies."
      confirmLabel="Remove passkey"
      operation={removePasskey}
      input={{ params: { id } }}
    />
  )
}

function SigningField(): ReactElement {
  const [none, setNone] = usePreference('sign-none')
  const [all, setAll] = usePreference('sign-all')
  function choose(value: string): void {
    setNone(value === 'required')
    setAll(value === 'all')
  }
  return (
    <div className="max-w-sm">
      <Field label="In this browser, sign">
        <Select value={none ? 'required' : all ? 'all' : 'high'} onChange={(event) => choose(event.target.value)}>
          <option value="high">High-risk approvals</option>
          <option value="all">Every approval</option>
          <option value="required">Only where it is required</option>
        </Select>
      </Field>
    </div>
  )
}

function Requirement({ own, byTeam }: { own: boolean; byTeam: boolean }): ReactElement {
  const { mutate, error } = useAction(requireOwnPasskey)
  return (
    <div>
      <Switch
        label="Require my passkey for high risk"
        hint={`${byTeam ? 'The team requires it of everyone, whatever you set here. ' : ''}Your token, Slack or a stolen cookie then cannot approve high risk, and grants that you did not sign stop covering it.`}
        checked={own}
        onChange={(event) => mutate({ body: { required: event.target.checked } })}
      />
      <FieldError>{error?.message}</FieldError>
    </div>
  )
}

/** A paired phone only adds one, with a code, and signs with it. */
export function OwnPasskeys({ onPhone = false }: { onPhone?: boolean }): ReactElement {
  const me = useMe()
  const query = useOperation(listPasskeys, { params: { id: 'me' } })
  const byTeam = useOperation(getTeam, {}).data?.passkey_required ?? false
  const [adding, setAdding] = useState(false)
  const { items = [], required = false } = query.data ?? {}
  const obstacle = passkeyObstacle()
  const hasOneHere = items.some(({ host }) => host === location.hostname)
  return (
    <Section
      title="Passkeys"
      description="Sign in with a touch, and sign approvals so that anyone can check them."
      actions={
        <Button icon={Plus} disabled={obstacle !== undefined || !query.data} onClick={() => setAdding(true)}>
          Add a passkey
        </Button>
      }
    >
      <QueryState query={query}>
        {() => (
          <div className="space-y-3">
            {obstacle && <Notice title={obstacle} />}
            <PasskeyTable
              items={items}
              actions={onPhone ? undefined : (passkey) => <Remove passkey={passkey} />}
              empty={
                required || byTeam
                  ? 'You cannot approve high risk without one. Ask an admin for a code to add it.'
                  : 'Your device keeps one behind your fingerprint, face or PIN.'
              }
            />
            {items.length > 0 && !onPhone && (
              <Card className="space-y-4">
                {me.canAct && <Requirement own={required} byTeam={byTeam} />}
                {me.canAct && <SigningField />}
                <div className="flex flex-wrap gap-2">
                  <CodeButton
                    personId="me"
                    label="Add on another device"
                    description="A passkey works at one host name, and a phone may reach Beckon at another. Pair it or sign in there, choose Settings → Account → Add a passkey, and type this code."
                  />
                  <PublicPasskeysLink personId={me.id} />
                </div>
              </Card>
            )}
          </div>
        )}
      </QueryState>
      <Dialog
        open={adding}
        onClose={() => setAdding(false)}
        title="Add a passkey"
        description={`It will work at ${location.hostname}.${hasOneHere ? ' First you confirm with one that you have, or with a code.' : ''}`}
      >
        <AddForm
          needsCode={!hasOneHere && (items.length > 0 || required || byTeam || onPhone)}
          onDone={() => setAdding(false)}
        />
      </Dialog>
    </Section>
  )
}
