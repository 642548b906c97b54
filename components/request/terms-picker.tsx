'use client'

import { type ReactElement, type ReactNode, useId, useState } from 'react'
import { useCommands } from '@/components/frame/shortcuts'
import { usePreview } from '@/components/queries/requests'
import { ScopeChip } from '@/components/shared'
import { Checkbox, Kbd, RevealedText } from '@/components/ui'
import type { GrantTerms } from '@/lib/contract/grants'
import type { BeckonRequest } from '@/lib/contract/requests'
import { presetsFor, sameLimits, termsSentence, widerOffers } from '@/lib/core/decisions/offered-terms'
import { describeReleases } from '@/lib/core/wording/card-words'
import { describeScope } from '@/lib/core/wording/scope-words'
import { TermsDialog } from './terms-dialog'

export type PickerProps = {
  request: BeckonRequest
  /** What the action needs, after any edit. */
  needed: string[]
  terms: GrantTerms
  onChange: (terms: GrantTerms) => void
}

const SEGMENT =
  'relative flex h-7 cursor-pointer items-center gap-1.5 rounded-md border border-control/45 px-2 font-medium text-muted text-xs transition hover:bg-hover touch:h-11 touch:px-3 touch:text-sm'
const CHOSEN = 'border-accent-ink! bg-accent-soft! text-accent-ink!'

export function TermsPicker({ request, needed, terms, onChange }: PickerProps): ReactElement {
  const name = useId()
  const [adjusting, setAdjusting] = useState(false)
  const presets = presetsFor(request)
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
            <label key={preset.label} className={`${SEGMENT} ${sameLimits(preset.terms, terms) ? CHOSEN : ''}`}>
              <input
                type="radio"
                name={name}
                checked={sameLimits(preset.terms, terms)}
                onChange={() => choose(preset.terms)}
                className="absolute -inset-px cursor-pointer appearance-none rounded-md"
              />
              {preset.label}
              <span aria-hidden className="flex touch:hidden">
                <Kbd keys={`${index + 1}`} />
              </span>
            </label>
          ))}
        </div>
        <button
          type="button"
          onClick={() => setAdjusting(true)}
          className={`${SEGMENT} ${presets.some((preset) => sameLimits(preset.terms, terms)) ? '' : CHOSEN}`}
        >
          Adjust…
        </button>
      </div>
      {adjusting && (
        <TermsDialog
          request={request}
          needed={needed}
          terms={terms}
          onChange={onChange}
          onClose={() => setAdjusting(false)}
        />
      )}
    </>
  )
}

function WiderOffer({ request, needed, terms, onChange, scopes }: PickerProps & { scopes: string[] }): ReactNode {
  const lasting: GrantTerms = request.session ? { lasts: 'session' } : { lasts: 'standing', ttl_seconds: 3600 }
  const grant = { ...(terms.lasts === 'once' ? lasting : terms), scopes }
  const { data, error } = usePreview(request.id, { grant: { ...lasting, scopes } }, true)
  const chosen = `${terms.scopes}` === `${scopes}`
  // The server refuses what is beyond this person's authority, so that is not offered.
  if (error && !chosen) return null
  const added = scopes.filter((scope) => !needed.includes(scope)).map(describeScope)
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

export function WiderOffers(props: PickerProps): ReactNode {
  return widerOffers(props.needed, props.request.findings.root ?? null).map((scopes) => (
    <WiderOffer key={`${scopes}`} {...props} scopes={scopes} />
  ))
}

/** Scope, duration and uses in one sentence. */
export function TermsSentence({ request, needed, terms }: Omit<PickerProps, 'onChange'>): ReactElement {
  const { lead, scopes, limits } = termsSentence(request, needed, terms)
  return (
    <>
      {lead}{' '}
      {scopes.map((scope) => (
        <span key={scope}>
          <ScopeChip scope={scope} />{' '}
        </span>
      ))}
      {limits}
    </>
  )
}
