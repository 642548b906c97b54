'use client'

import type { ReactElement } from 'react'
import { type UseFormReturn, useForm } from 'react-hook-form'
import { showServerError, useAction } from '@/components/queries/api'
import { takesRequests, usePeople } from '@/components/queries/team'
import {
  AS_TYPED,
  Dialog,
  DialogDone,
  DialogForm,
  Field,
  Input,
  NamedOptions,
  Options,
  SecretBox,
  Select,
} from '@/components/ui'
import { createChannel, defaultEvents, type NewChannel } from '@/lib/contract/channels'
import type { EventType } from '@/lib/contract/events'
import { EventsField, USUAL_EVENTS } from './events-field'
import { KINDS } from './kinds'

type TextName = 'name' | 'url' | 'token' | 'from' | 'to'
type Values = Record<TextName | 'person_id', string> & { kind: NewChannel['kind']; events: EventType[] }
type FormProps = { form: UseFormReturn<Values> }

const ADDRESSES: Record<Values['kind'], { hint: string; placeholder: string }> = {
  slack: { hint: 'An incoming webhook, whose messages link here.', placeholder: 'https://hooks.slack.com/services/…' },
  email: { hint: 'Your mail server.', placeholder: 'smtp://user:password@mail.example.com:587' },
  ntfy: { hint: 'A server and a topic that is hard to guess.', placeholder: 'https://ntfy.example.com/topic' },
  webhook: { hint: 'A program that takes signed events.', placeholder: 'https://example.com/beckon' },
}
const BLANK = { name: '', url: '', token: '', from: '', to: '', person_id: '' }

const given = (text: string): string | undefined => text.trim() || undefined

function toChannel({ kind, events, ...values }: Values): NewChannel {
  const common = { url: values.url.trim(), name: given(values.name), events }
  const person_id = given(values.person_id)
  if (kind === 'webhook') return { kind, ...common }
  if (kind === 'slack') return { kind, ...common, person_id }
  if (kind === 'ntfy') return { kind, ...common, person_id, token: given(values.token) }
  return { kind, ...common, from: given(values.from), to: values.to.split(/[\s,;]+/).filter(Boolean) }
}

type TextProps = FormProps & { name: TextName; label: string; hint?: string; placeholder?: string }

function TextField({ form, name, label, hint, placeholder }: TextProps): ReactElement {
  return (
    <Field label={label} hint={hint} optional={name !== 'url'} error={form.formState.errors[name]?.message}>
      <Input autoComplete="off" {...AS_TYPED} placeholder={placeholder} {...form.register(name)} />
    </Field>
  )
}

function OwnerField({ form }: FormProps): ReactElement {
  const people = usePeople().data ?? []
  return (
    <Field
      label="For"
      hint="One person’s channel gets only their requests, by their own settings."
      error={form.formState.errors.person_id?.message}
    >
      <Select {...form.register('person_id')}>
        <option value="">The whole team</option>
        <NamedOptions of={people.filter(takesRequests)} />
      </Select>
    </Field>
  )
}

function ChannelFields({ form }: FormProps): ReactElement {
  const { kind, to, person_id } = form.watch()
  const { hint, placeholder } = ADDRESSES[kind]
  const personal = kind === 'email' ? !given(to) : person_id !== ''
  const startAgain = (next: Values['kind']): void => {
    const events = next === 'webhook' ? USUAL_EVENTS : defaultEvents(next)
    form.reset({ ...form.getValues(), person_id: '', kind: next, events })
  }
  return (
    <>
      <Field label="Kind">
        <Select value={kind} onChange={({ target }) => startAgain(target.value as Values['kind'])}>
          <Options of={(Object.keys(ADDRESSES) as Values['kind'][]).map((each) => [each, KINDS[each].label])} />
        </Select>
      </Field>
      <TextField
        form={form}
        name="url"
        label="Address"
        hint={`${hint} Only its host is shown again.`}
        placeholder={placeholder}
      />
      <TextField form={form} name="name" label="Name" />
      {kind === 'ntfy' && <TextField form={form} name="token" label="Access token" />}
      {kind === 'email' && (
        <>
          <TextField form={form} name="from" label="From" hint="By default, your own address." />
          <TextField form={form} name="to" label="To" hint="Leave it empty to mail each person their own requests." />
        </>
      )}
      {(kind === 'slack' || kind === 'ntfy') && <OwnerField form={form} />}
      {!personal && <EventsField control={form.control} name="events" offered={USUAL_EVENTS} />}
    </>
  )
}

export function AddChannelDialog({ onClose }: { onClose: () => void }): ReactElement {
  const form = useForm<Values>({ defaultValues: { ...BLANK, kind: 'slack', events: defaultEvents('slack') } })
  const create = useAction(createChannel, {
    onSuccess: ({ secret }) => secret ?? onClose(),
    onError: (error) => showServerError(form, error),
  })
  const secret = create.data?.secret
  return (
    <Dialog open wide title="Add a channel" onClose={onClose}>
      {secret ? (
        <>
          <SecretBox name="signing secret" secret={secret} />
          <DialogDone />
        </>
      ) : (
        <DialogForm
          form={form}
          label="Add channel"
          busy={create.isPending}
          onSubmit={form.handleSubmit((values) => create.mutate({ body: toChannel(values) }))}
        >
          <ChannelFields form={form} />
        </DialogForm>
      )}
    </Dialog>
  )
}
