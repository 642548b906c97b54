'use client'

import type { ReactElement } from 'react'
import { LEVEL_LABELS } from '@/components/shared'
import { FieldError, RevealedText } from '@/components/ui'
import type { JsonObject } from '@/lib/contract/common'
import { presetsFor } from './terms'
import { describeReleases, type PickerProps, TermsPicker, TermsSentence, usePreview, WiderOffers } from './terms-picker'

type Props = PickerProps & {
  args: JsonObject | undefined
  /** For a person who cannot approve: the terms are told, and not offered. */
  fixed: boolean
}

/** What a yes allows, and the ways to change that. */
export function Allows({ args, fixed, ...picker }: Props): ReactElement {
  const { request, terms } = picker
  const { findings, kind, agent } = request
  const lasting = terms.lasts !== 'once'
  const { data, error } = usePreview(request.id, { grant: terms, args }, !fixed && (lasting || args !== undefined))
  if (kind === 'summary')
    return <p>The agent goes on at its present level. A no drops it to {LEVEL_LABELS.semi_auto}.</p>
  if (findings.restore) {
    const { level, pinned } = findings.restore
    return (
      <p>
        The agent goes back to {LEVEL_LABELS[level]}
        {pinned && ', pinned'}. It gains no grant.
      </p>
    )
  }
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
      {data?.covers_request === false && (
        <p className="text-warning">These scopes are narrower than the action needs, so it will not run.</p>
      )}
      {lasting && agent.level === 'manual' && (
        <p className="text-warning">
          This agent is on Manual, which suspends lasting grants until its level is raised.
        </p>
      )}
      <FieldError>{error?.message}</FieldError>
    </div>
  )
}
