'use client'

import type { ReactElement } from 'react'
import { Controller, FormProvider, useForm } from 'react-hook-form'
import { ScopesInput } from '@/components/shared'
import { LimitFields, type LimitValues, toLimits } from '@/components/shared/limit-fields'
import { NamedOptions } from '@/components/shared/named-options'

import { Dialog, DialogSubmit, Field, Input, Select, toast } from '@/components/ui'
import { createGrant, type Lasts } from '@/lib/contract/grants'
import { listSessions } from '@/lib/contract/sessions'
import { showServerError, useAction, useList } from '@/lib/queries/api'
import { useAgents } from '@/lib/queries/team'

type Values = LimitValues & { agent_id: string; scopes: string[]; lasts: Lasts; session: string }

const DURATIONS: Record<Lasts, { label: string; timeHint: string }> = {
  standing: { label: 'For a time, in any session', timeHint: 'Empty: 30 days.' },
  session: { label: 'For one session', timeHint: 'Empty: until it ends.' },
  once: { label: 'For one call', timeHint: 'Empty: 30 minutes.' },
}

function AgentField(): ReactElement {
  const agents = useAgents().data ?? []
  return (
    <Controller
      name="agent_id"
      rules={{ required: 'Choose an agent.' }}
      render={({ field, fieldState }) => (
        <Field label="Agent" error={fieldState.error?.message}>
          <Select {...field}>
            <option value="">Choose…</option>
            <NamedOptions of={agents} />
          </Select>
        </Field>
      )}
    />
  )
}

function SessionField({ agentId }: { agentId: string }): ReactElement {
  const sessions = useList(listSessions, { query: { agent_id: agentId } }, { enabled: agentId !== '' }).data ?? []
  return (
    <Controller
      name="session"
      rules={{ required: 'Name the session.' }}
      render={({ field, fieldState }) => (
        <Field label="Session" hint="The name that the agent gives its run." error={fieldState.error?.message}>
          <Input list="live-sessions" autoComplete="off" {...field} />
          <datalist id="live-sessions">
            {sessions.map(({ id, name }) => (
              <option key={id} value={name} />
            ))}
          </datalist>
        </Field>
      )}
    />
  )
}

export function NewGrantDialog({ agentId = '', onClose }: { agentId?: string; onClose: () => void }): ReactElement {
  const form = useForm<Values>({
    defaultValues: {
      agent_id: agentId,
      scopes: [],
      lasts: 'standing',
      session: '',
      ttl_seconds: '1',
      unit: 'hour',
      max_uses: '',
    },
  })
  const { errors } = form.formState
  const [lasts, chosenAgentId] = form.watch(['lasts', 'agent_id'])
  const create = useAction(createGrant, {
    onSuccess: ({ agent }) => {
      toast(`Granted to ${agent.name}.`)
      onClose()
    },
    onError: (error) => showServerError(form, error),
  })
  const submit = form.handleSubmit(({ agent_id, scopes, session, ...limits }) =>
    create.mutate({
      body: { agent_id, scopes, lasts, session: lasts === 'session' ? session : undefined, ...toLimits(limits) },
    }),
  )
  return (
    <Dialog
      open
      onClose={onClose}
      title="Grant in advance"
      description="The agent will not ask for what this covers. You can grant only within your own authority."
    >
      <FormProvider {...form}>
        <form onSubmit={submit} className="space-y-3">
          <AgentField />
          <Field label="Scopes" error={errors.scopes?.message}>
            <Controller
              name="scopes"
              rules={{ required: 'Add at least one scope.' }}
              render={({ field }) => <ScopesInput {...field} />}
            />
          </Field>
          <Field label="Lasts" error={errors.lasts?.message}>
            <Select {...form.register('lasts')}>
              {Object.entries(DURATIONS).map(([value, { label }]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
          {lasts === 'session' && <SessionField agentId={chosenAgentId} />}
          <LimitFields
            timeHint={DURATIONS[lasts].timeHint}
            usesHint={lasts === 'once' ? undefined : 'Empty: no limit.'}
          />
          <DialogSubmit label="Grant" busy={create.isPending} error={errors.root?.message} onCancel={onClose} />
        </form>
      </FormProvider>
    </Dialog>
  )
}
