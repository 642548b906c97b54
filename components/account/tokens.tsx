'use client'

import { KeyRound, Plus } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { useForm } from 'react-hook-form'
import { showServerError, useAction, useList } from '@/components/queries/api'
import { ConfirmButton } from '@/components/shared/confirm-action'
import {
  Badge,
  Button,
  Card,
  Code,
  type Column,
  Dialog,
  DialogDone,
  DialogForm,
  EmptyState,
  Field,
  Input,
  Options,
  PagedTable,
  RelativeTime,
  SecretBox,
  Section,
  Select,
} from '@/components/ui'
import { createToken, listTokens, revokeToken, TOKEN_SECONDS, type Token } from '@/lib/contract/accounts'
import { DAY_SECONDS } from '@/lib/contract/common'

function NewToken(): ReactElement {
  const form = useForm({ defaultValues: { name: '', days: String(TOKEN_SECONDS / DAY_SECONDS) } })
  const { errors } = form.formState
  const create = useAction(createToken, { onError: (error) => showServerError(form, error) })
  if (create.data) {
    return (
      <>
        <SecretBox name="token" secret={create.data.token} />
        <DialogDone />
      </>
    )
  }
  return (
    <DialogForm
      form={form}
      label="Create token"
      busy={create.isPending}
      className="space-y-4"
      onSubmit={form.handleSubmit(({ name, days }) =>
        create.mutate({ body: { name, ttl_seconds: days ? Number(days) * DAY_SECONDS : null } }),
      )}
    >
      <Field label="Token name" hint="Where you will use it." error={errors.name?.message}>
        <Input placeholder="Work laptop" autoComplete="off" {...form.register('name')} />
      </Field>
      <Field label="Expires">
        <Select {...form.register('days')}>
          <Options of={[1, 7, 30, 90, 365].map((days) => [days, days === 1 ? 'In a day' : `In ${days} days`])} />
          <option value="">Never</option>
        </Select>
      </Field>
    </DialogForm>
  )
}

function Revoke({ token: { id, name } }: { token: Token }): ReactElement {
  return (
    <ConfirmButton
      button={(ask) => (
        <Button size="sm" variant="danger-quiet" aria-label={`Revoke ${name}`} onClick={ask}>
          Revoke
        </Button>
      )}
      danger
      title={`Revoke “${name}”?`}
      description="Whatever uses this token stops working at once."
      confirmLabel="Revoke token"
      operation={revokeToken}
      input={{ params: { id } }}
    />
  )
}

function Expiry({ time }: { time: string | null }): ReactElement {
  if (time === null) return <span>Never</span>
  return Date.parse(time) <= Date.now() ? <Badge tone="warning">Expired</Badge> : <RelativeTime time={time} />
}

const COLUMNS: Column<Token>[] = [
  { header: 'Name', cell: ({ name }) => <span className="font-medium">{name}</span> },
  { header: 'Token', cell: ({ hint }) => <Code>…{hint}</Code> },
  { header: 'Made', cell: ({ created_at }) => <RelativeTime time={created_at} /> },
  { header: 'Expires', cell: ({ expires_at }) => <Expiry time={expires_at} /> },
]

export function Tokens(): ReactElement {
  const tokens = useList(listTokens, {})
  const [adding, setAdding] = useState(false)
  return (
    <Section
      title="Personal tokens"
      description="A token acts as you in the terminal or a script. Never give one to an agent: it could approve its own requests."
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          New token
        </Button>
      }
    >
      <PagedTable
        label="Personal tokens"
        query={tokens}
        columns={COLUMNS}
        actions={(token) => <Revoke token={token} />}
        empty={
          <Card flush>
            <EmptyState icon={KeyRound} title="No tokens">
              Make one here, or run <Code>beckon login</Code>.
            </EmptyState>
          </Card>
        }
      />
      <Dialog open={adding} onClose={() => setAdding(false)} title="New personal token">
        <NewToken />
      </Dialog>
    </Section>
  )
}
