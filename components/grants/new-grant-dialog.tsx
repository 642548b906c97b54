'use client'

import { type ReactElement, useEffect } from 'react'
import { Controller, useForm } from 'react-hook-form'
import { showServerError, useAction, useList, useOperation } from '@/components/queries/api'
import { useLongestGrant } from '@/components/queries/caps'
import { useAgents, WHOLE_LIST } from '@/components/queries/team'
import { ScopesField } from '@/components/shared'
import { describeTime, LimitFields, type LimitValues, toLimits } from '@/components/shared/limit-fields'
import {
  Dialog,
  DialogForm,
  Field,
  Input,
  NamedOptions,
  Notice,
  Options,
  RevealedText,
  Select,
  toast,
} from '@/components/ui'
import { createGrant, type Lasts } from '@/lib/contract/grants'
import { listSessions } from '@/lib/contract/session-operations'
import { getTeam, listToolRules } from '@/lib/contract/team'
import { grantExceptions } from '@/lib/core/decisions/grant-exceptions'
import { ONCE_SECONDS, STANDING_SECONDS } from '@/lib/core/decisions/grant-terms'
import { splitSeconds } from '@/lib/core/decisions/offered-terms'

type Values = LimitValues & { agent_id: string; scopes: string[]; lasts: Lasts; session: string }

const DURATIONS: Record<Lasts, { label: string; empty: string; usual: number }> = {
  standing: { label: 'For a time, in any session', empty: '30 days', usual: STANDING_SECONDS },
  session: { label: 'For one session', empty: 'until it ends', usual: 0 },
  once: { label: 'For one call', empty: '30 minutes', usual: ONCE_SECONDS },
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

/** What the agent will still ask for. */
function Exceptions({ agent_id, scopes, lasts }: Pick<Values, 'agent_id' | 'scopes' | 'lasts'>): ReactElement | null {
  const twoPersonScopes = useOperation(getTeam, {}).data?.two_person_scopes ?? []
  const toolRules = useList(listToolRules, WHOLE_LIST).data ?? []
  const onManual = useAgents().data?.find(({ id }) => id === agent_id)?.level === 'manual' && lasts !== 'once'
  const { exceptions } = grantExceptions(scopes, { twoPersonScopes, toolRules })
  const sentences = onManual ? ['It is suspended while the agent is on Manual.', ...exceptions] : exceptions
  if (sentences.length === 0) return null
  return (
    <Notice role="status" tone="warning" className="wrap-anywhere">
      <RevealedText text={sentences.join(' ')} />
    </Notice>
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
  const { errors, touchedFields, dirtyFields } = form.formState
  const isTimeChosen = [touchedFields, dirtyFields].some(({ ttl_seconds, unit }) => ttl_seconds || unit)
  const [lasts, chosenAgentId] = form.watch(['lasts', 'agent_id'])
  const longest = useLongestGrant(form.watch('scopes'))
  useEffect(() => {
    if (isTimeChosen) return
    const [amount, unit] = splitSeconds(Math.min(3600, longest))
    form.setValue('ttl_seconds', `${amount}`)
    form.setValue('unit', unit)
  }, [form, longest, isTimeChosen])
  const create = useAction(createGrant, {
    onSuccess: ({ agent }) => {
      toast(`Granted to ${agent.name}.`)
      onClose()
    },
    onError: (error) => showServerError(form, error),
  })
  const submit = form.handleSubmit(({ agent_id, scopes, session, ...limits }) =>
    create.mutate({
      query: { join: 'true' },
      body: { agent_id, scopes, lasts, session: lasts === 'session' ? session : undefined, ...toLimits(limits) },
    }),
  )
  return (
    <Dialog
      open
      onClose={onClose}
      title="Grant in advance"
      description="Approve ahead of time what the agent would ask for. You can grant only within your own authority."
    >
      <DialogForm form={form} label="Grant" busy={create.isPending} onSubmit={submit} className="space-y-3">
        <AgentField />
        <ScopesField form={form} name="scopes" label="Scopes" required />
        <Exceptions agent_id={chosenAgentId} scopes={form.watch('scopes')} lasts={lasts} />
        <Field label="Lasts" error={errors.lasts?.message}>
          <Select {...form.register('lasts')}>
            <Options of={Object.entries(DURATIONS).map(([value, { label }]) => [value, label])} />
          </Select>
        </Field>
        {lasts === 'session' && <SessionField agentId={chosenAgentId} />}
        <LimitFields
          timeHint={describeTime(DURATIONS[lasts].empty, DURATIONS[lasts].usual, longest)}
          usesHint={lasts === 'once' ? undefined : 'Empty: no limit.'}
        />
      </DialogForm>
    </Dialog>
  )
}
