import type { Session } from '@/lib/contract/sessions'

/** In the order of the page. */
const GROUPS = ['Needs you', 'Ready for more', 'Working', 'Paused', 'Waiting for someone else', 'Idle'] as const
type Group = (typeof GROUPS)[number]

function groupOf({ state, awaits, paused, turn_request_id }: Session): Group {
  if (awaits.some(({ mine }) => mine)) return 'Needs you'
  if (paused) return 'Paused'
  if (turn_request_id) return 'Ready for more'
  if (state === 'waiting') return 'Waiting for someone else'
  return state === 'working' ? 'Working' : 'Idle'
}

/** Who has waited longest comes first. The others keep their place, the reader's own above the rest. */
export function groupSessions(sessions: readonly Session[], readerId: string): { name: Group; sessions: Session[] }[] {
  const isOwn = ({ agent }: Session): number => Number(agent.owner_id === readerId)
  return GROUPS.map((name) => {
    const waits = name === 'Needs you' || name === 'Ready for more'
    const members = sessions.filter((session) => groupOf(session) === name)
    members.sort((a, b) => (waits ? a.state_since.localeCompare(b.state_since) : isOwn(b) - isOwn(a)))
    return { name, sessions: members }
  }).filter((group) => group.sessions.length > 0)
}
