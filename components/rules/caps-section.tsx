'use client'

import type { ReactElement } from 'react'
import { useCanAdminister } from '@/components/phones/use-phones'
import { useAction, useOperation } from '@/components/queries/api'
import { useEditForm, type Words } from '@/components/shared/edit-form'
import { Button, Card, Field, FieldError, Options, QueryState, Section, Select } from '@/components/ui'
import { DAY_SECONDS, LEVELS, type Level } from '@/lib/contract/common'
import { applyPolicy, CAPPED_RISKS, type Caps, getPolicy } from '@/lib/contract/policy'
import { longestAtRisk } from '@/lib/core/decisions/caps'
import { exactDuration } from '@/lib/core/decisions/offered-terms'
import { describeCap } from '@/lib/core/policy/changes'
import { LEVEL_LABELS } from '@/lib/core/wording/level-words'
import { DryRun } from './dry-run'

type CappedRisk = (typeof CAPPED_RISKS)[number]
type Values = { max_level: Level } & Record<CappedRisk, string>

const TIMES = [900, 3600, 8 * 3600, ...[1, 7, 30, 90, 365].map((days) => days * DAY_SECONDS)]
const labelOf = (risk: CappedRisk): string => `Longest ${risk}-risk grant`

const describe = ({ caps }: { caps: Caps }): Words => ({
  'The highest level': LEVEL_LABELS[caps.max_level],
  ...Object.fromEntries(CAPPED_RISKS.map((risk) => [labelOf(risk), describeCap(caps.longest_grant[risk])])),
})

function toValues({ caps: { max_level, longest_grant } }: { caps: Caps }): Values {
  const { low, medium, high } = longest_grant
  return { max_level, low: `${low ?? ''}`, medium: `${medium ?? ''}`, high: `${high ?? ''}` }
}

const toCaps = ({ max_level, low, medium, high }: Values): Caps => ({
  max_level,
  longest_grant: { low: Number(low) || null, medium: Number(medium) || null, high: Number(high) || null },
})

/** What holds for a risk without a cap of its own, which a lower risk's cap may shorten. */
function describeUnset(caps: Caps, risk: CappedRisk): string {
  const without = { ...caps, longest_grant: { ...caps.longest_grant, [risk]: null } }
  const forMembers = longestAtRisk(without, risk, false)
  return `${exactDuration(forMembers)}${forMembers < longestAtRisk(without, risk, true) ? ' for members' : ''}`
}

function CapsForm({ caps }: { caps: Caps }): ReactElement {
  const canAdminister = useCanAdminister()
  const { form, expected, submit, onSaved, onError, conflict } = useEditForm({ caps }, describe, toValues)
  const update = useAction(applyPolicy, {
    onSuccess: ({ policy }) => onSaved({ caps: policy.caps }, 'Caps saved.'),
    onError,
  })
  const entered = toCaps(form.watch())
  // A policy file may have set a time that is not among these.
  const set = [caps, expected.caps].flatMap(({ longest_grant }) => Object.values(longest_grant))
  const times = [...new Set([...TIMES, ...set.filter((seconds) => seconds !== null)])].sort((a, b) => a - b)
  return (
    <form
      noValidate
      aria-label="Caps"
      onSubmit={submit((values) => update.mutate({ body: { caps: toCaps(values), expected } }))}
    >
      <fieldset disabled={!canAdminister} className="flex min-w-0 flex-col gap-4">
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Highest level" hint="No agent is set above it, or earns more.">
            <Select {...form.register('max_level')}>
              <Options of={LEVELS.map((level) => [level, LEVEL_LABELS[level]])} />
            </Select>
          </Field>
          {CAPPED_RISKS.toReversed().map((risk) => (
            <Field
              key={risk}
              label={labelOf(risk)}
              hint={risk === 'high' ? 'A time that you set holds for admins too.' : 'It holds for higher risks too.'}
            >
              <Select {...form.register(risk)}>
                <option value="">Not set: {describeUnset(entered, risk)}</option>
                <Options of={times.map((seconds) => [seconds, exactDuration(seconds)])} />
              </Select>
            </Field>
          ))}
        </div>
        {canAdminister && <DryRun change={{ caps: entered }} />}
        {conflict}
        <FieldError>{form.formState.errors.root?.message}</FieldError>
        {canAdminister && (
          <Button type="submit" variant="primary" className="self-end" busy={update.isPending}>
            Save caps
          </Button>
        )}
      </fieldset>
    </form>
  )
}

export function CapsSection(): ReactElement {
  const policy = useOperation(getPolicy, {})
  return (
    <Section
      title="Caps"
      description="Lowering one also lowers the agents, and shortens the grants, that are above it."
    >
      <Card>
        <QueryState query={policy}>{({ caps }) => <CapsForm caps={caps} />}</QueryState>
      </Card>
    </Section>
  )
}
