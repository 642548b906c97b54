'use client'

import { clsx } from 'clsx'
import { type ReactElement, type ReactNode, useId, useState } from 'react'
import { useCommands } from '@/components/frame/shortcuts'
import { usePreview } from '@/components/queries/requests'
import { ScopeChip } from '@/components/shared'
import { Checkbox, FieldError, Kbd, RevealedText } from '@/components/ui'
import type { JsonObject } from '@/lib/contract/common'
import type { GrantTerms } from '@/lib/contract/grants'
import {
  cappedSeconds,
  type Preset,
  presetsFor,
  sameLimits,
  termsSentence,
  widerOffers,
} from '@/lib/core/decisions/offered-terms'
import { CARD, describeLevelEffect, describeReleases } from '@/lib/core/wording/card-words'
import { describeWidened } from '@/lib/core/wording/scope-words'
import { TermsDialog, type TermsProps } from './terms-dialog'

const SEGMENT =
  'relative flex h-7 cursor-pointer items-center gap-1.5 rounded-md border border-control/45 px-2 font-medium text-muted text-xs transition hover:bg-hover touch:h-11 touch:px-3 touch:text-sm'
const OFFER = 'order-last h-auto! w-full py-1.5 font-normal text-sm! [&:not(:has(:checked))]:text-ink touch:min-h-11'
const CHOSEN = 'border-accent-ink! bg-accent-soft! text-accent-ink!'

function TermsPicker(props: TermsProps): ReactElement {
  const { request, needed, terms, onChange } = props
  const name = useId()
  const [adjusting, setAdjusting] = useState(false)
  const presets = presetsFor(request, needed)
  const isChosen = (preset: Preset): boolean =>
    sameLimits(preset.terms, terms) && (!preset.offer || `${preset.terms.scopes}` === `${terms.scopes}`)
  // Another duration keeps the scopes already chosen. Once means the exact action, so it drops them.
  const choose = (next: GrantTerms): void =>
    onChange(next.lasts === 'once' ? next : { ...next, scopes: next.scopes ?? terms.scopes })
  useCommands([
    ...presets.map((preset, index) => ({
      group: 'Duration',
      label: preset.label,
      keys: [`${index + 1}`],
      run: () => choose(preset.terms),
    })),
    { group: 'Duration', label: 'Adjust scopes, time and uses', run: () => setAdjusting(true) },
  ])
  return (
    <>
      <div className="flex flex-wrap gap-1.5">
        <div role="radiogroup" aria-label="How long" className="contents">
          {presets.map((preset, index) => (
            <label key={preset.label} className={clsx(SEGMENT, preset.offer && OFFER, isChosen(preset) && CHOSEN)}>
              <input
                type="radio"
                name={name}
                checked={isChosen(preset)}
                onChange={() => choose(preset.terms)}
                className="absolute -inset-px cursor-pointer appearance-none rounded-md"
              />
              <span className={clsx(preset.offer && 'min-w-0 flex-1')}>
                <RevealedText text={preset.offer ?? preset.label} />
              </span>
              <span aria-hidden className="flex touch:hidden">
                <Kbd keys={`${index + 1}`} />
              </span>
            </label>
          ))}
        </div>
        <button
          type="button"
          onClick={() => setAdjusting(true)}
          className={`${SEGMENT} ${presets.some(isChosen) ? '' : CHOSEN}`}
        >
          Adjust…
        </button>
      </div>
      {adjusting && <TermsDialog {...props} onClose={() => setAdjusting(false)} />}
    </>
  )
}

function WiderOffer({ request, needed, terms, onChange, scopes }: TermsProps & { scopes: string[] }): ReactNode {
  const lasting: GrantTerms = request.session
    ? { lasts: 'session' }
    : { lasts: 'standing', ttl_seconds: cappedSeconds(request, 3600) }
  const grant = { ...(terms.lasts === 'once' ? lasting : terms), scopes }
  const { data, error } = usePreview(request.id, { grant: { ...lasting, scopes } }, true)
  const chosen = `${terms.scopes}` === `${scopes}`
  // The server refuses what is beyond this person's authority, so that is not offered.
  if (error && !chosen) return null
  const added = scopes.filter((scope) => !needed.includes(scope)).map(describeWidened)
  return (
    <Checkbox
      label={
        <>
          <RevealedText text={`Widen: ${added.join('; ')}. `} />
          <span className="text-muted">{data && describeReleases(data.releases)}</span>
        </>
      }
      checked={chosen}
      onChange={() => onChange(chosen ? { ...terms, scopes: undefined } : grant)}
    />
  )
}

type Props = TermsProps & {
  args: JsonObject | undefined
  /** For a person who cannot approve: the terms are shown, and cannot be changed. */
  fixed: boolean
}

/** What a yes allows, and the ways to change that. */
export function Allows({ args, fixed, ...picker }: Props): ReactElement {
  const { request, needed, terms } = picker
  const { findings } = request
  const lasting = terms.lasts !== 'once'
  const { data, error } = usePreview(request.id, { grant: terms, args }, !fixed && (lasting || args !== undefined))
  const effect = describeLevelEffect(request)
  if (effect) return <p>{effect}</p>
  const open = !fixed && presetsFor(request).length > 0
  const { lead, scopes, limits } = termsSentence(request, needed, terms)
  const offers = (open ? widerOffers(needed, findings.root ?? null) : []).filter(
    (offer) => `${offer}` !== `${request.recommended_grant?.scopes}`,
  )
  return (
    <div className="space-y-1.5">
      <p aria-live="polite">
        {lead}{' '}
        {scopes.map((scope) => (
          <span key={scope}>
            <ScopeChip scope={scope} />{' '}
          </span>
        ))}
        {limits}{' '}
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
      {offers.map((offer) => (
        <WiderOffer key={`${offer}`} {...picker} scopes={offer} />
      ))}
      {data?.covers_request === false && <p className="text-warning">{CARD.tooNarrow}</p>}
      {lasting && data?.suspended && <p className="text-warning">{CARD.suspended}</p>}
      <FieldError>{error?.message}</FieldError>
    </div>
  )
}
