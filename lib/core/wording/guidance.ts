import type { Dimension, Result, Status } from '../../contract/requests.ts'

const NO_WAY_ROUND = 'Do not do it, and do not reach the same effect by another route: that is not allowed either.'
const EDITED = 'The person edited the call, and the edited call replaces the original: run only the returned arguments.'
const NO_PERMISSION = 'It grants no permission.'

export const GATE_GUIDANCE = {
  allow: 'You may run this call now, with exactly these arguments.',
  edited: EDITED,
  deny: `There is no consent for this call. ${NO_WAY_ROUND}`,
  pending: 'A person has not decided yet, so do not run this call. Do other work, then ask about the same call again.',
} as const

/** One or two sentences that tell a model what it may do after a request was settled. */
export function guidanceFor(
  dimension: Dimension,
  status: Exclude<Status, 'pending'>,
  { source, edited, granted }: { source: Result['provenance']['source']; edited: boolean; granted: boolean },
): string {
  const asked = dimension === 'authority'
  switch (status) {
    case 'answered':
      return `${source === 'memory' ? 'A person gave this answer earlier' : 'A person answered'}; go on with it. ${NO_PERMISSION}`
    case 'approved':
      if (edited) return `Approved with changes. ${EDITED}`
      if (source === 'timeout')
        return 'Nobody objected in time, so this exact action may run once. No person reviewed it.'
      return granted ? 'Approved. Go on within the granted scopes and limits, and no further.' : 'Approved. Go on.'
    case 'denied':
      return asked
        ? `A person said no, so there is no consent. ${NO_WAY_ROUND}`
        : 'The person declined to answer, so there is no consent to anything. Do not ask again, and do not seek the same effect by another route: that is not allowed either.'
    case 'expired':
      return asked
        ? `Nobody decided in time, and silence is no consent. ${NO_WAY_ROUND}`
        : 'Nobody answered in time, and silence is no consent. Go on only with work that does not depend on it; another route to the same effect is not allowed either.'
    case 'cancelled':
      return 'The request was withdrawn, so there is no answer and no consent.'
  }
}
