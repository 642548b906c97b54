import type { GrantTerms } from '../../contract/grants.ts'
import type { BeckonRequest } from '../../contract/requests.ts'
import { plural } from '../wording/grammar.ts'
import { describeOffer } from '../wording/grant-words.ts'
import { widerScopes } from '../wording/scope-words.ts'
import { ONCE_SECONDS, STANDING_SECONDS } from './grant-terms.ts'

export const UNIT_SECONDS = { day: 86_400, hour: 3600, minute: 60, second: 1 }
export type Unit = keyof typeof UNIT_SECONDS
const ONCE: GrantTerms = { lasts: 'once' }

/** In the largest unit that holds it exactly, since a rounded figure would misstate what is granted. */
export function splitSeconds(seconds: number): [amount: number, unit: Unit] {
  const unit = (Object.keys(UNIT_SECONDS) as Unit[]).find((each) => seconds % UNIT_SECONDS[each] === 0) ?? 'second'
  return [seconds / UNIT_SECONDS[unit], unit]
}

const exactDuration = (seconds: number): string => plural(...splitSeconds(seconds))

/** `offer` is the recommended grant in a sentence. */
export type Preset = { label: string; terms: GrantTerms; offer?: string }

/** The durations on offer. There are none where a yes can only mean this one thing. `needed` differs after an edit. */
export function presetsFor(request: BeckonRequest, needed: readonly string[] = request.scopes): Preset[] {
  const { kind, findings, scopes, session, grant } = request
  if ((kind !== 'call' && kind !== 'consent') || findings.once_only || scopes.length === 0) return []
  const presets: Preset[] = [
    { label: 'Once', terms: ONCE },
    { label: '15 minutes', terms: { lasts: 'standing', ttl_seconds: 900 } },
    { label: '1 hour', terms: { lasts: 'standing', ttl_seconds: 3600 } },
  ]
  const recommended = `${needed}` === `${scopes}` ? request.recommended_grant : null
  if (recommended?.scopes)
    presets.push({ label: 'This session', terms: recommended, offer: describeOffer(recommended.scopes) })
  else if (session) presets.push({ label: 'This session', terms: { lasts: 'session' } })
  if (grant && !presets.some(({ terms }) => sameLimits(terms, grant)))
    presets.push({ label: 'As proposed', terms: grant })
  return presets
}

export function sameLimits(a: GrantTerms, b: GrantTerms): boolean {
  return a.lasts === b.lasts && a.ttl_seconds === b.ttl_seconds && a.max_uses === b.max_uses
}

/** Once, unless the request is a whole plan, which one call would not serve. */
export function defaultTerms(request: BeckonRequest): GrantTerms {
  if (presetsFor(request).length === 0) return ONCE
  return (request.action ? undefined : request.grant) ?? ONCE
}

/** The scopes one step wider (each file's folder), then as wide as is sensible (the project). */
export function widerOffers(scopes: readonly string[], root: string | null): string[][] {
  const offers = [0, -1].map((at) => [...new Set(scopes.map((scope) => widerScopes(scope, root).at(at) ?? scope))])
  return offers.filter((offer, index) => `${offer}` !== `${[scopes, ...offers][index]}`)
}

/** Scopes chosen for one action do not pass to another, unless the card offers the same for that one too. */
export function termsStillFit(
  { scopes }: GrantTerms,
  chosenFor: readonly string[],
  needed: readonly string[],
  { findings }: Pick<BeckonRequest, 'findings'>,
): boolean {
  if (!scopes || `${chosenFor}` === `${needed}`) return true
  return widerOffers(needed, findings.root ?? null).some((offer) => `${offer}` === `${scopes}`)
}

/** What the Allow button says. */
export function allowLabel({ kind }: BeckonRequest, { lasts, ttl_seconds }: GrantTerms): string {
  if (kind === 'restore') return 'Restore the level'
  if (kind === 'summary') return 'Approve these steps'
  if (lasts === 'once') return 'Allow once'
  if (ttl_seconds) return `Allow for ${exactDuration(ttl_seconds)}`
  return lasts === 'session' ? 'Allow for this session' : `Allow for ${exactDuration(STANDING_SECONDS)}`
}

/** Duration and uses, to follow the scopes in one sentence. */
export function describeLimits({ lasts, ttl_seconds, max_uses }: GrantTerms): string {
  const time = ttl_seconds && exactDuration(ttl_seconds)
  if (lasts === 'once') return `once, within ${time || exactDuration(ONCE_SECONDS)}`
  const uses = max_uses ? `up to ${plural(max_uses, 'time')}` : 'any number of times'
  if (lasts === 'standing') return `${uses} for ${time || exactDuration(STANDING_SECONDS)}, in any session`
  return `${uses} until this session ends${time ? `, for ${time} at most` : ''}`
}

/** Scope, duration and uses as the three parts of one sentence. An exact action needs no scopes named. */
export function termsSentence(
  request: BeckonRequest,
  needed: string[],
  terms: GrantTerms,
): { lead: string; scopes: string[]; limits: string } {
  const [scopes, limits] = [terms.scopes ?? needed, `${describeLimits(terms)}.`]
  if (terms.lasts !== 'once') return { lead: 'Calls within', scopes, limits }
  if (request.action || scopes.length === 0) return { lead: 'This exact action,', scopes: [], limits }
  return { lead: 'A call within', scopes, limits }
}
