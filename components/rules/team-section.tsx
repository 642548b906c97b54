'use client'

import type { ReactElement } from 'react'
import { Controller, useForm } from 'react-hook-form'
import { ScopesInput } from '@/components/shared'
import { linesOf } from '@/components/shared/lines'
import {
  Button,
  Card,
  Field,
  FieldError,
  Input,
  QueryState,
  Section,
  Textarea,
  toast,
  toastError,
} from '@/components/ui'
import { getTeam, type Team, teamSchema, updateTeam } from '@/lib/contract/team'
import { showServerError, useAction, useMe, useOperation } from '@/lib/queries/api'

type Values = { two_person_scopes: string[]; trusted_servers: string; minutes: number }

const toSeconds = (minutes: number): number => Math.round(minutes * 60)

function toValues({ two_person_scopes, trusted_servers, escalate_after_seconds }: Team): Values {
  return { two_person_scopes, trusted_servers: trusted_servers.join('\n'), minutes: escalate_after_seconds / 60 }
}

const checkMinutes = (minutes: number): string | true =>
  teamSchema.shape.escalate_after_seconds.safeParse(toSeconds(minutes)).success ||
  'Enter a number of minutes above 0, up to 30 days.'

function TeamForm({ team }: { team: Team }): ReactElement {
  const { isAdmin } = useMe()
  const form = useForm<Values>({ values: toValues(team), resetOptions: { keepDirtyValues: true } })
  const { errors } = form.formState
  const update = useAction(updateTeam, {
    onSuccess: (saved) => {
      form.reset(toValues(saved), { keepDirtyValues: false })
      toast('Team rules saved.')
    },
    onError: (error) => showServerError(form, error),
  })
  const save = form.handleSubmit(({ two_person_scopes, trusted_servers, minutes }) =>
    update.mutate({
      body: {
        two_person_scopes,
        trusted_servers: linesOf(trusted_servers),
        escalate_after_seconds: toSeconds(minutes),
      },
    }),
  )
  return (
    <form noValidate aria-label="Team rules" onSubmit={save}>
      <fieldset disabled={!isAdmin} className="flex min-w-0 flex-col gap-4">
        <Field
          label="Scopes that need two people"
          hint="Two different people must approve. No grant in advance, level or timeout gets round it."
          error={errors.two_person_scopes?.message}
        >
          <Controller
            control={form.control}
            name="two_person_scopes"
            render={({ field }) => <ScopesInput {...field} />}
          />
        </Field>
        <Field
          label="Trusted MCP servers"
          hint="One name a line. Behind the proxy, only these may lower a tool’s risk by calling it read-only."
          error={errors.trusted_servers?.message}
        >
          <Textarea
            className="font-mono"
            autoCapitalize="off"
            spellCheck={false}
            {...form.register('trusted_servers')}
          />
        </Field>
        <Field
          label="Minutes before a request moves on"
          hint="Unanswered, it goes to the next qualified person, and then to the admins."
          error={errors.minutes?.message}
        >
          <Input
            type="number"
            step="any"
            className="max-w-32"
            {...form.register('minutes', { valueAsNumber: true, validate: checkMinutes })}
          />
        </Field>
        <FieldError>{errors.root?.message}</FieldError>
        {isAdmin && (
          <Button type="submit" variant="primary" className="self-end" busy={update.isPending}>
            Save team rules
          </Button>
        )}
      </fieldset>
    </form>
  )
}

export function TeamSection(): ReactElement {
  const team = useOperation(getTeam, {})
  return (
    <Section title="Team rules" description="These hold for every agent. Only an admin changes them.">
      <Card>
        <QueryState query={team}>{(data) => <TeamForm team={data} />}</QueryState>
      </Card>
    </Section>
  )
}

export function PauseSection(): ReactElement | null {
  const { canAct } = useMe()
  const team = useOperation(getTeam, {}).data
  const update = useAction(updateTeam, { onError: toastError })
  if (!team || !canAct) return null
  return (
    <Section title="Pause">
      <Card className="flex flex-wrap items-center gap-3">
        <p className="flex-1 basis-56 text-muted">
          While agents are paused, every call is denied. Any member can pause them.
        </p>
        <Button
          variant={team.paused ? 'secondary' : 'danger-quiet'}
          busy={update.isPending}
          onClick={() => update.mutate({ body: { paused: !team.paused } })}
        >
          {team.paused ? 'Resume all agents' : 'Pause all agents'}
        </Button>
      </Card>
    </Section>
  )
}
