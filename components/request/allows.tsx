'use client'

import type { ReactElement } from 'react'
import { usePreview } from '@/components/queries/requests'
import { FieldError, RevealedText } from '@/components/ui'
import type { JsonObject } from '@/lib/contract/common'
import { presetsFor } from '@/lib/core/decisions/offered-terms'
import { CARD, describeLevelEffect, describeReleases } from '@/lib/core/wording/card-words'
import { type PickerProps, TermsPicker, TermsSentence, WiderOffers } from './terms-picker'

type Props = PickerProps & {
  args: JsonObject | undefined
  /** For a person who cannot approve: the terms are told, and not offered. */
  fixed: boolean
}

/** What a yes allows, and the ways to change that. */
export function Allows({ args, fixed, ...picker }: Props): ReactElement {
  const { request, terms } = picker
  const { findings, agent } = request
  const lasting = terms.lasts !== 'once'
  const { data, error } = usePreview(request.id, { grant: terms, args }, !fixed && (lasting || args !== undefined))
  const effect = describeLevelEffect(request)
  if (effect) return <p>{effect}</p>
  const open = !fixed && presetsFor(request).length > 0
  return (
    <div className="space-y-1.5">
      <p aria-live="polite">
        <TermsSentence {...picker} />{' '}
        {data && data.releases > 0 && (
          <span className="font-medium text-accent-ink">{describeReleases(data.releases)}</span>
        )}
      </p>
      {findings.once_only && (
        <p className="text-muted">
          <RevealedText text={findings.once_only} />
        </p>
      )}
      {open && <TermsPicker {...picker} />}
      {open && <WiderOffers {...picker} />}
      {data?.covers_request === false && <p className="text-warning">{CARD.tooNarrow}</p>}
      {lasting && agent.level === 'manual' && <p className="text-warning">{CARD.suspended}</p>}
      <FieldError>{error?.message}</FieldError>
    </div>
  )
}
