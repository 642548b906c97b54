'use client'

import type { ReactElement } from 'react'
import { useForm } from 'react-hook-form'
import { showServerError, useAction } from '@/components/queries/api'
import { LimitFields, type LimitValues, toLimits } from '@/components/shared/limit-fields'
import { Dialog, DialogForm, formatDateTime, toast } from '@/components/ui'
import { type Grant, shortenGrant } from '@/lib/contract/grants'
import { describeUses } from '@/lib/core/wording/grant-words'

export function ShortenDialog({ grant, onClose }: { grant: Grant; onClose: () => void }): ReactElement {
  const form = useForm<LimitValues>({ defaultValues: { ttl_seconds: '', unit: 'minute', max_uses: '' } })
  const shorten = useAction(shortenGrant, {
    onSuccess: () => {
      toast('The grant is shortened.')
      onClose()
    },
    onError: (error) => showServerError(form, error),
  })
  const submit = form.handleSubmit((values) => {
    const body = toLimits(values)
    if (body.ttl_seconds || body.max_uses) shorten.mutate({ params: { id: grant.id }, body })
    else form.setError('root', { message: 'Enter a shorter time or fewer uses.' })
  })
  return (
    <Dialog
      open
      onClose={onClose}
      title="Shorten the grant"
      description={`It lasts until ${formatDateTime(grant.expires_at)}; ${describeUses(grant)}.`}
    >
      <DialogForm form={form} label="Shorten" busy={shorten.isPending} onSubmit={submit} className="space-y-3">
        <LimitFields
          timeHint="Empty: unchanged."
          usesHint={grant.lasts === 'once' ? undefined : 'Counting those already made. Empty: unchanged.'}
        />
      </DialogForm>
    </Dialog>
  )
}
