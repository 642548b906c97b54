'use client'

import type { ReactElement } from 'react'
import { useForm } from 'react-hook-form'
import { call, showServerError } from '@/components/queries/api'
import { useLongestGrant } from '@/components/queries/caps'
import { ScopesField } from '@/components/shared'
import { describeTime, toLimits, UnitField, WHOLE_NUMBER } from '@/components/shared/limit-fields'
import { Dialog, DialogForm, Field, Input, Select } from '@/components/ui'
import { DAY_SECONDS } from '@/lib/contract/common'
import type { GrantTerms } from '@/lib/contract/grants'
import { previewApproval } from '@/lib/contract/request-operations'
import type { BeckonRequest } from '@/lib/contract/requests'
import { cappedSeconds, splitSeconds, type Unit } from '@/lib/core/decisions/offered-terms'
import { KNOWN_SCOPES } from '@/lib/core/scopes/scopes'
import { widerScopes } from '@/lib/core/wording/scope-words'

export type TermsProps = {
  request: BeckonRequest
  /** What the action needs, after any edit. */
  needed: string[]
  terms: GrantTerms
  onChange: (terms: GrantTerms) => void
}

type Props = TermsProps & { onClose: () => void }

// Named as in the API's body, so that the server's errors land on their fields.
type Values = {
  grant: { lasts: 'session' | 'standing'; scopes: string[]; ttl_seconds: string; max_uses: string }
  unit: Unit
}

function toValues({ request, needed, terms }: Props): Values {
  const lasts = terms.lasts === 'standing' || !request.session ? 'standing' : 'session'
  const seconds = terms.ttl_seconds ?? (lasts === 'standing' ? cappedSeconds(request, 3600) : undefined)
  const [amount, unit] = seconds ? splitSeconds(seconds) : (['', 'hour'] as const)
  return {
    grant: { lasts, scopes: terms.scopes ?? needed, ttl_seconds: `${amount}`, max_uses: `${terms.max_uses ?? ''}` },
    unit,
  }
}

function toTerms({ grant, unit }: Values, longest: number): GrantTerms {
  const { ttl_seconds, max_uses } = toLimits({ ...grant, unit })
  const usual = grant.lasts === 'standing' ? Math.min(30 * DAY_SECONDS, longest) : undefined
  return { ...grant, ttl_seconds: ttl_seconds ?? usual, max_uses }
}

/** Narrows or widens a grant. It only sets the card's terms: approving is still a separate step. */
export function TermsDialog(props: Props): ReactElement {
  const { request, needed, onChange, onClose } = props
  const form = useForm<Values>({ defaultValues: toValues(props) })
  const { errors, isSubmitting } = form.formState
  const longest = Math.min(useLongestGrant(form.watch('grant.scopes')), cappedSeconds(request, Infinity))
  const submit = form.handleSubmit(async (values) => {
    try {
      const grant = toTerms(values, longest)
      await call(previewApproval, { params: { id: request.id }, body: { grant } })
      onChange(grant)
      onClose()
    } catch (error) {
      showServerError(form, error)
    }
  })
  const suggestions = [
    ...new Set([
      ...needed.flatMap((scope) => [scope, ...widerScopes(scope, request.findings.root ?? null)]),
      ...KNOWN_SCOPES,
    ]),
  ]
  return (
    <Dialog
      open
      onClose={onClose}
      title="Adjust the grant"
      description="Narrow or widen it, within your own authority."
    >
      <DialogForm form={form} label="Use these terms" busy={isSubmitting} onSubmit={submit} className="space-y-3">
        <ScopesField form={form} name="grant.scopes" label="Scopes" required suggestions={suggestions} />
        <Field label="Holds in" error={errors.grant?.lasts?.message}>
          <Select {...form.register('grant.lasts')}>
            {request.session && <option value="session">This session only</option>}
            <option value="standing">Any session</option>
          </Select>
        </Field>
        <div className="grid grid-cols-2 gap-3">
          <Field
            label="Time"
            hint={describeTime('the session, or 30 days', 30 * DAY_SECONDS, longest)}
            error={errors.grant?.ttl_seconds?.message}
          >
            <Input inputMode="numeric" {...form.register('grant.ttl_seconds', WHOLE_NUMBER)} />
          </Field>
          <UnitField field={form.register('unit')} />
        </div>
        <Field label="Uses" hint="Empty: no limit." error={errors.grant?.max_uses?.message}>
          <Input inputMode="numeric" {...form.register('grant.max_uses', WHOLE_NUMBER)} />
        </Field>
      </DialogForm>
    </Dialog>
  )
}
