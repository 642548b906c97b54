import type { GrantTerms } from '../../contract/grants.ts'
import type { BeckonRequest } from '../../contract/requests.ts'
import { PORT_SCOPE } from '../scopes/scopes.ts'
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

export const exactDuration = (seconds: number): string => plural(...splitSeconds(seconds))

export const cappedSeconds = ({ findings }: Pick<BeckonRequest, 'findings'>, seconds: number): number =>
  Math.min(seconds, findings.longest_grant_seconds ?? seconds)

/** `terms` with the time that they will in fact have, where the team's caps make that shorter. */
function capped(request: BeckonRequest, terms: GrantTerms): GrantTerms {
  const seconds = terms.ttl_seconds ?? (terms.lasts === 'once' ? ONCE_SECONDS : STANDING_SECONDS)
  const ttl_seconds = cappedSeconds(request, seconds)
  return ttl_seconds < seconds ? { ...terms, ttl_seconds } : terms
}

const proposedTerms = (request: BeckonRequest): GrantTerms | undefined =>
  request.grant && capped(request, request.grant)

/** `offer` is the recommended grant in a sentence. */
export type Preset = { label: string; terms: GrantTerms; offer?: string }

const forTheProject = (request: BeckonRequest): GrantTerms => capped(request, { lasts: 'standing' })

/** A project's database is there in every session, and an agent can propose only its own. */
const asksForPorts = ({ action, scopes }: BeckonRequest): boolean =>
  !action && scopes.every((scope) => scope.startsWith(`${PORT_SCOPE}:`))

/** The durations on offer. There are none where a yes can only mean this one thing. `needed` differs after an edit. */
export function presetsFor(request: BeckonRequest, needed: readonly string[] = request.scopes): Preset[] {
  const { kind, findings, scopes, session } = request
  const grant = proposedTerms(request)
  if ((kind !== 'call' && kind !== 'consent') || findings.once_only || scopes.length === 0) return []
  const times = new Set([900, 3600].map((seconds) => cappedSeconds(request, seconds)))
  const presets: Preset[] = [
    { label: 'Once', terms: ONCE },
    ...[...times].map(
      (ttl_seconds): Preset => ({ label: exactDuration(ttl_seconds), terms: { lasts: 'standing', ttl_seconds } }),
    ),
  ]
  const recommended = `${needed}` === `${scopes}` ? request.recommended_grant : null
  if (recommended?.scopes)
    presets.push({ label: 'This session', terms: recommended, offer: describeOffer(recommended.scopes) })
  else if (session) presets.push({ label: 'This session', terms: { lasts: 'session' } })
  if (asksForPorts(request)) presets.push({ label: 'This project', terms: forTheProject(request) })
  if (grant && !presets.some(({ terms }) => sameLimits(terms, grant)))
    presets.push({ label: grant === request.grant ? 'As proposed' : 'As long as allowed', terms: grant })
  return presets
}

export function sameLimits(a: GrantTerms, b: GrantTerms): boolean {
  return a.lasts === b.lasts && a.ttl_seconds === b.ttl_seconds && a.max_uses === b.max_uses
}

/** Once, unless the request is a whole plan, which one call would not serve, or for ports. */
export function defaultTerms(request: BeckonRequest): GrantTerms {
  if (presetsFor(request).length === 0) return ONCE
  if (asksForPorts(request)) return forTheProject(request)
  return (request.action ? undefined : proposedTerms(request)) ?? ONCE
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
export function allowLabel(request: BeckonRequest, { lasts, ttl_seconds }: GrantTerms): string {
  const { kind } = request
  if (kind === 'restore') return 'Restore the level'
  if (kind === 'summary') return 'Approve these steps'
  if (lasts === 'once') return 'Allow once'
  if (ttl_seconds) return `Allow for ${exactDuration(ttl_seconds)}`
  return lasts === 'session'
    ? 'Allow for this session'
    : `Allow for ${exactDuration(cappedSeconds(request, STANDING_SECONDS))}`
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
  const [scopes, limits] = [
    terms.scopes ?? needed,
    `${describeLimits(terms.ttl_seconds ? terms : capped(request, terms))}.`,
  ]
  if (terms.lasts !== 'once') return { lead: 'Calls within', scopes, limits }
  if (request.action || scopes.length === 0) return { lead: 'This exact action,', scopes: [], limits }
  return { lead: 'A call within', scopes, limits }
}
