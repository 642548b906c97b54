'use client'

import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import type { UseFormReturn } from 'react-hook-form'
import { useAction } from '@/components/queries/api'
import { useEditForm, type Words } from '@/components/shared/edit-form'
import { MinutesField, toSeconds } from '@/components/shared/minutes-field'
import { Button, Card, Checkbox, Field, FieldError, FieldGroup, Input, Select, Switch } from '@/components/ui'
import {
  type NotificationSettings,
  notificationSettingsSchema,
  type PersonalKind,
  personalKindSchema,
  type QuietHours,
  replaceNotificationSettings,
} from '@/lib/contract/notifications'
import type { Urgency } from '@/lib/contract/requests'
import { KINDS } from './kinds'

type Values = Pick<NotificationSettings, 'channels'> & { minutes: number; quiet: boolean; quiet_hours: QuietHours }
type FormProps = { form: UseFormReturn<Values> }

const URGENCIES: [Urgency, string][] = [
  ['high', 'High urgency'],
  ['medium', 'Medium urgency'],
  ['low', 'Low urgency'],
]

function toValues({ channels, next_after_seconds, quiet_hours }: NotificationSettings): Values {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
  const nights = { from: '22:00', to: '07:00', time_zone: timeZone, allow_high: false }
  return { channels, minutes: next_after_seconds / 60, quiet: quiet_hours !== null, quiet_hours: quiet_hours ?? nights }
}

const describe = ({ channels, next_after_seconds, quiet_hours: quiet }: NotificationSettings): Words => ({
  ...Object.fromEntries(
    URGENCIES.map(([urgency, label]) => [label, channels[urgency].map((kind) => KINDS[kind].label)]),
  ),
  'The wait before the next channel': `${next_after_seconds / 60} min`,
  'The quiet time': quiet ? `${quiet.from} to ${quiet.to}, ${quiet.time_zone}` : 'Off',
  'Let high urgency through': quiet?.allow_high ?? false,
})

function Order({ form, urgency, label }: FormProps & { urgency: Urgency; label: string }): ReactElement {
  const order = form.watch(`channels.${urgency}`)
  const toggle = (kind: PersonalKind): void =>
    form.setValue(
      `channels.${urgency}`,
      order.includes(kind) ? order.filter((each) => each !== kind) : [...order, kind],
    )
  const summary = order.map((kind) => KINDS[kind].label).join(', then ')
  return (
    <FieldGroup label={label} hint={<span aria-live="polite">{summary || 'Only in the inbox'}.</span>}>
      <div className="flex flex-wrap gap-2">
        {personalKindSchema.options.map((kind) => (
          <Button key={kind} size="sm" aria-pressed={order.includes(kind)} onClick={() => toggle(kind)}>
            <span
              aria-hidden
              className={clsx(
                'grid size-4 place-items-center rounded-full tabular-nums leading-none',
                order.includes(kind) ? 'bg-accent text-on-accent' : 'border border-control',
              )}
            >
              {order.indexOf(kind) + 1 || ''}
            </span>
            {KINDS[kind].label}
          </Button>
        ))}
      </div>
    </FieldGroup>
  )
}

function QuietFields({ form }: FormProps): ReactElement {
  const errors = form.formState.errors.quiet_hours
  const zones = new Set([form.getValues('quiet_hours.time_zone'), 'UTC', ...Intl.supportedValuesOf('timeZone')].sort())
  return (
    <div className="grid gap-4 sm:grid-cols-[1fr_1fr_2fr]">
      <Field label="From" error={errors?.from?.message}>
        <Input type="time" {...form.register('quiet_hours.from')} />
      </Field>
      <Field label="Until" error={errors?.to?.message}>
        <Input type="time" {...form.register('quiet_hours.to')} />
      </Field>
      <Field label="Time zone" error={errors?.time_zone?.message}>
        <Select {...form.register('quiet_hours.time_zone')}>
          {[...zones].map((zone) => (
            <option key={zone}>{zone}</option>
          ))}
        </Select>
      </Field>
      <Checkbox
        className="col-span-full"
        label="Let high urgency through"
        {...form.register('quiet_hours.allow_high')}
      />
    </div>
  )
}

export function SettingsForm({ settings }: { settings: NotificationSettings }): ReactElement {
  const { form, expected, submit, onSaved, onError, conflict } = useEditForm(settings, describe, toValues)
  const { errors } = form.formState
  const replace = useAction(replaceNotificationSettings, {
    onSuccess: (saved) => onSaved(saved, 'Notification settings saved.'),
    onError,
  })
  const save = submit(({ channels, minutes, quiet, quiet_hours }) =>
    replace.mutate({
      body: { expected, channels, next_after_seconds: toSeconds(minutes), quiet_hours: quiet ? quiet_hours : null },
    }),
  )
  return (
    <Card>
      <form noValidate aria-label="Notification settings" className="flex flex-col gap-4" onSubmit={save}>
        {URGENCIES.map(([urgency, label]) => (
          <Order key={urgency} form={form} urgency={urgency} label={label} />
        ))}
        <MinutesField
          form={form}
          label="Minutes before the next channel"
          hint="It is tried only if the request is still unanswered."
          seconds={notificationSettingsSchema.shape.next_after_seconds.unwrap()}
        />
        <Switch
          label="Quiet hours"
          hint="What is still waiting when they end comes as one message."
          {...form.register('quiet')}
        />
        {form.watch('quiet') && <QuietFields form={form} />}
        {conflict}
        <FieldError>{errors.root?.message}</FieldError>
        <Button type="submit" variant="primary" className="self-end" busy={replace.isPending}>
          Save settings
        </Button>
      </form>
    </Card>
  )
}
