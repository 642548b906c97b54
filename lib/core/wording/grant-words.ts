import type { Grant, GrantStatus, Signer, Via } from '../../contract/grants.ts'

export const GRANT_STATUS_LABELS: Record<GrantStatus, string> = {
  active: 'Active',
  used_up: 'Used up',
  expired: 'Expired',
  revoked: 'Revoked',
  session_ended: 'Session ended',
  authority_lost: 'Grantor lost authority',
}

export const VIA_WORDS: Record<Via, string> = { browser: 'in a browser', token: 'with a token', slack: 'in Slack' }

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
