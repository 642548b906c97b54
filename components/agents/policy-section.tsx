'use client'

import type { ReactElement } from 'react'
import { useThisPhone } from '@/components/phones/use-phones'
import { useAction, useMe } from '@/components/queries/api'
import { useEditForm, type Words } from '@/components/shared/edit-form'
import { linesOf } from '@/components/shared/lines'
import { Button, Card, Checkbox, Field, FieldError, Input, Section, Select, Textarea } from '@/components/ui'
import { type Agent, DEFAULT_POLICY, type Policy, policySchema, updateAgent } from '@/lib/contract/agents'
import { changedFields } from '@/lib/core/forms/merge'
import { useManages } from './state'

/** Under `policy`, as in the body, so that the server's errors land on their fields. */
type Values = { policy: Omit<Policy, 'sensitive_paths'> & { sensitive_paths: string } }

const NUMBERS = {
  success_limit: ['Successes in a row', 'Raise it to its cap.'],
  failure_limit: ['Failures in a row', 'Put it on Manual.'],
  calls_per_minute: ['Calls a minute', 'Make it one level stricter.'],
  ask_below: ['Ask below confidence', 'Asks despite any level or grant.'],
  stop_below: ['Stop below confidence', 'Denies, and pins it on Manual.'],
  max_pending: ['Most pending requests', 'More are refused.'],
  min_wait_seconds: ['Shortest wait, in seconds', 'Silence never approves a shorter one.'],
} as const
type NumberName = keyof typeof NUMBERS

const toValues = ({ policy }: Pick<Agent, 'policy'>): Values => ({
  policy: { ...policy, sensitive_paths: policy.sensitive_paths.join('\n') },
})

const describe = ({ policy }: Pick<Agent, 'policy'>): Words => ({
  ...Object.fromEntries(Object.entries(NUMBERS).map(([name, [label]]) => [label, policy[name as NumberName]])),
  'Approval by silence': policy.on_timeout === 'by_urgency',
  'The list of sensitive paths': policy.sensitive_paths,
  'Count reads': policy.count_reads,
  'What a trigger tightens': policy.tighten,
})

function checkNumber(name: NumberName, value: number): string | true {
  const schema = policySchema.shape[name]
  const kind = schema.format === null ? 'number' : 'whole number'
  return (
    schema.safeParse(value).success ||
    `Enter a ${kind} from ${schema.minValue} to ${schema.maxValue?.toLocaleString()}.`
  )
}

export function PolicySection({ agent }: { agent: Agent }): ReactElement {
  const { isAdmin } = useMe()
  const onPhone = useThisPhone()
  const manages = useManages(agent) && !onPhone
  const { form, expected, isDirty, submit, onSaved, onError, conflict } = useEditForm(
    { policy: agent.policy },
    describe,
    toValues,
  )
  const { errors } = form.formState
  const update = useAction(updateAgent, { onSuccess: ({ policy }) => onSaved({ policy }, 'Policy saved.'), onError })
  const save = submit((values) => {
    const policy = changedFields(expected.policy, {
      ...values.policy,
      sensitive_paths: linesOf(values.policy.sensitive_paths),
    })
    update.mutate({ params: { id: agent.id }, body: { policy, expected } })
  })
  const numberField = (name: NumberName): ReactElement => (
    <Field
      key={name}
      label={NUMBERS[name][0]}
      hint={`${NUMBERS[name][1]} Default: ${DEFAULT_POLICY[name]}.`}
      error={errors.policy?.[name]?.message}
    >
      <Input
        type="number"
        step={name.endsWith('_below') ? 0.05 : 1}
        {...form.register(`policy.${name}`, { valueAsNumber: true, validate: (value) => checkNumber(name, value) })}
      />
    </Field>
  )
  return (
    <Section
      title="Policy"
      description={
        isAdmin
          ? 'When its level changes, and what silence does.'
          : 'Only an admin changes this, except that the owner decides whether reads count, and what a trigger tightens.'
      }
    >
      <Card className="@container">
        <form noValidate aria-label="Policy" onSubmit={save} className="flex flex-col gap-4">
          <fieldset disabled={!isAdmin || !manages} className="grid min-w-0 @2xl:grid-cols-3 gap-4">
            {(Object.keys(NUMBERS) as NumberName[]).map(numberField)}
            <Field
              label="When nobody answers"
              className="@2xl:col-span-2"
              hint="Silence can approve only one action that Auto would allow, and never an urgent or irreversible one."
            >
              <Select {...form.register('policy.on_timeout')}>
                <option value="deny">The request expires, and nothing runs</option>
                <option value="by_urgency">A low or medium urgency action is approved once</option>
              </Select>
            </Field>
            <Field
              label="Sensitive paths"
              className="col-span-full"
              hint="One folder or glob a line; relative ones start at the session’s root. Reading or writing one pins the agent on Manual."
              error={errors.policy?.sensitive_paths?.message}
            >
              <Textarea spellCheck={false} className="font-mono" {...form.register('policy.sensitive_paths')} />
            </Field>
          </fieldset>
          <Field label="A trigger tightens" hint="For failures, bursts, low confidence and sensitive paths.">
            <Select disabled={!manages} {...form.register('policy.tighten')}>
              <option value="agent">The agent, in all its sessions</option>
              <option value="session">Only the session that caused it</option>
            </Select>
          </Field>
          <Checkbox
            label="Count reads towards calls a minute"
            hint="Coding agents read in bursts, so turn this off for them."
            disabled={!manages}
            {...form.register('policy.count_reads')}
          />
          {conflict}
          <FieldError>{errors.root?.message}</FieldError>
          {manages && (
            <Button type="submit" variant="primary" className="self-end" disabled={!isDirty} busy={update.isPending}>
              Save policy
            </Button>
          )}
        </form>
      </Card>
    </Section>
  )
}
