'use client'

import type { ReactElement } from 'react'
import { useCanAdminister } from '@/components/phones/use-phones'
import { useAction, useOperation } from '@/components/queries/api'
import { ScopesField } from '@/components/shared'
import { useEditForm, type Words } from '@/components/shared/edit-form'
import { linesOf } from '@/components/shared/lines'
import { MinutesField, toSeconds } from '@/components/shared/minutes-field'
import { AS_TYPED, Button, Card, Field, FieldError, QueryState, Section, Textarea } from '@/components/ui'
import { getTeam, type Team, teamSchema, updateTeam } from '@/lib/contract/team'
import { DryRun } from './dry-run'

type Values = { two_person_scopes: string[]; trusted_servers: string; minutes: number }

type Rules = Omit<Team, 'paused' | 'paused_by_admin' | 'passkey_required' | 'retention_days'>

const rulesOf = ({ paused, paused_by_admin, passkey_required, retention_days, ...rules }: Team): Rules => rules

const describe = (rules: Rules): Words => ({
  'The list of scopes that need two people': rules.two_person_scopes,
  'The list of trusted MCP servers': rules.trusted_servers,
  'The wait before a request moves on': `${rules.escalate_after_seconds / 60} min`,
})

function toValues({ two_person_scopes, trusted_servers, escalate_after_seconds }: Rules): Values {
  return { two_person_scopes, trusted_servers: trusted_servers.join('\n'), minutes: escalate_after_seconds / 60 }
}

function TeamForm({ team }: { team: Team }): ReactElement {
  const canAdminister = useCanAdminister()
  const { form, expected, submit, onSaved, onError, conflict } = useEditForm(rulesOf(team), describe, toValues)
  const { errors } = form.formState
  const update = useAction(updateTeam, { onSuccess: (saved) => onSaved(rulesOf(saved), 'Team rules saved.'), onError })
  const save = submit(({ two_person_scopes, trusted_servers, minutes }) =>
    update.mutate({
      body: {
        expected,
        two_person_scopes,
        trusted_servers: linesOf(trusted_servers),
        escalate_after_seconds: toSeconds(minutes),
      },
    }),
  )
  return (
    <form noValidate aria-label="Team rules" onSubmit={save}>
      <fieldset disabled={!canAdminister} className="flex min-w-0 flex-col gap-4">
        <ScopesField
          form={form}
          name="two_person_scopes"
          label="Scopes that need two people"
          hint="Two different people must approve. No grant in advance, level or timeout gets round it."
        />
        <Field
          label="Trusted MCP servers"
          hint="One name a line. Behind the proxy, only these may lower a tool’s risk by calling it read-only."
          error={errors.trusted_servers?.message}
        >
          <Textarea className="font-mono" {...AS_TYPED} {...form.register('trusted_servers')} />
        </Field>
        {canAdminister && (
          <DryRun
            change={{
              two_person_scopes: form.watch('two_person_scopes'),
              trusted_servers: linesOf(form.watch('trusted_servers')),
            }}
          />
        )}
        <MinutesField
          form={form}
          label="Minutes before a request moves on"
          hint="Unanswered, it goes to the next qualified person, and then to the admins."
          seconds={teamSchema.shape.escalate_after_seconds}
        />
        {conflict}
        <FieldError>{errors.root?.message}</FieldError>
        {canAdminister && (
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
