import type { Grant, GrantStatus, Signer, Via } from '../../contract/grants.ts'
import { givesFullAccess } from '../scopes/full-access.ts'
import { LEAVE_SCOPE, parseScope } from '../scopes/scopes.ts'
import { either } from './grammar.ts'
import { describeKinds } from './scope-words.ts'

export const GRANT_STATUS_LABELS: Record<GrantStatus, string> = {
  active: 'Active',
  used_up: 'Used up',
  expired: 'Expired',
  revoked: 'Revoked',
  session_ended: 'Session ended',
  authority_lost: 'Grantor lost authority',
}

export const VIA_WORDS: Record<Via, string> = {
  browser: 'in a browser',
  token: 'with a token',
  phone: 'on a paired phone',
  slack: 'in Slack',
}

/** Who gave a grant, and for whom if they stood in. */
export function describeSigners(signers: readonly Signer[]): string {
  const names = signers.map(({ person, on_behalf_of }) =>
    on_behalf_of ? `${person.name} for ${on_behalf_of.name}` : person.name,
  )
  return names.join(' and ') || 'Nobody (timeout)'
}

export const describeUses = ({ uses, max_uses }: Pick<Grant, 'uses' | 'max_uses'>): string =>
  max_uses === null
    ? `${uses} used, no limit`
    : uses > max_uses
      ? `${uses} used, then limited to ${max_uses}`
      : `${uses} of ${max_uses} used`

const RESOURCES_NAMED = 3

/** The last comma keeps the phrases apart, since each may hold an "and" of its own. */
const inOneSentence = (phrases: string[]): string =>
  phrases.length > 1 ? `${phrases.slice(0, -1).join(', ')}, and ${phrases.at(-1)}` : (phrases[0] ?? '')

/** What a grant's scopes let an agent do, in one sentence. */
export const describeCover = (scopes: readonly string[]): string =>
  scopes.length > 0 ? `May ${inOneSentence(describeKinds(scopes, RESOURCES_NAMED))}.` : 'May take this exact action.'

/** What of these scopes reaches beyond a sandbox, as a clause. */
export function describeReach(scopes: readonly string[]): string | null {
  const parsed = scopes.map(parseScope)
  const has = (wanted: string): boolean => parsed.some(({ name }) => name === wanted)
  if (parsed.some(({ name, resource }) => name === LEAVE_SCOPE && givesFullAccess(resource ?? '*')))
    return 'leaving the sandbox that way gives full access'
  if (has(LEAVE_SCOPE)) return 'what leaves the sandbox is not contained'
  if (has('shell.exec')) return 'a program allowed by name is not contained'
  return has('tool.call') ? 'a tool is not contained' : null
}

/** The recommended grant, with every resource named. */
export function describeOffer(scopes: readonly string[]): string {
  const has = (name: string): boolean => scopes.some((scope) => scope.startsWith(`${name}:`))
  const asked = [
    ...(has('git.push') ? ['a forced push'] : []),
    ...(has('git.push') || has('forge.write') ? ['a merge'] : []),
    ...(has('forge.write') ? ['an approving review'] : []),
  ]
  const first = scopes.filter((scope) => scope.startsWith('git.push'))
  const offer = `For this session, it may ${inOneSentence(describeKinds([...first, ...scopes], Infinity))}`
  return `${[offer, asked.length > 0 && `${either(asked)} still asks`, describeReach(scopes)].filter(Boolean).join('; ')}.`
}
