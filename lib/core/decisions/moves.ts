import type { Approval } from '../../contract/requests.ts'
import { isAdmin, isAway, newApprover, validApprover, waysToApprove } from './approvers.ts'
import {
  type Colleague,
  canDecide,
  idsOf,
  knowsTopic,
  type Routable,
  type Routing,
  reach,
  routeRequest,
} from './routing.ts'

export interface Placement extends Routing {
  /** Whom it was handed or escalated to. While one of them is away, the assignee is their stand-in. */
  movedToIds: string[]
  /** Those from whom it was escalated. */
  ignoredByIds: string[]
}

/** A request that is waiting for someone. */
export interface Placed extends Routable, Placement {
  signed: Pick<Approval, 'person' | 'on_behalf_of'>[]
}

type Team = readonly Colleague[]

const among = (people: Team, ids: readonly string[]): Colleague[] => people.filter(({ id }) => ids.includes(id))

/** Whether `person` can take it further, which someone whose approval already counts cannot. */
export function canAdvance(person: Colleague, people: Team, request: Placed, now: Date): boolean {
  if (request.signed.length === 0) return canDecide(person, people, request, now)
  const standing = request.signed.filter((signer) => validApprover(signer, people, request, now))
  return newApprover(waysToApprove(person, people, request, now), standing) !== null
}

/** The request with `chosen` or their stand-ins, unless none of those could take it further. */
export function moveTo(
  chosen: Team,
  routeReason: 'handed_over' | 'escalated',
  request: Placed,
  people: Team,
  now: Date,
): Placement | undefined {
  // An admin who cannot approve is still the last resort: they can deny it, or mend who has authority.
  const reached = chosen.flatMap((person) =>
    routeReason === 'escalated' && isAdmin(person) && !isAway(person, now)
      ? person
      : (reach(person, people, request, now) ?? []),
  )
  if (!reached.some((person) => canAdvance(person, people, request, now))) return undefined
  const ignoredByIds = routeReason === 'escalated' ? request.ignoredByIds : []
  return { assigneeIds: idsOf(reached), routeReason, movedToIds: idsOf(chosen), ignoredByIds }
}

/** Someone who has not been asked: with the authority, or for a question with its topic, or else the agent's owner. */
function nextQualified(request: Placed, people: Team, now: Date): Colleague | undefined {
  const free = people.filter((person) => {
    const reached = person.role !== 'admin' && reach(person, people, request, now)
    return reached && !request.assigneeIds.includes(reached.id)
  })
  const preferred =
    free.find((person) => knowsTopic(person, request.topic)) ?? free.find(({ id }) => id === request.ownerId)
  return preferred ?? (request.dimension === 'authority' ? free[0] : undefined)
}

function movedTo({ movedToIds, assigneeIds, routeReason }: Placed, people: Team): Colleague[] {
  const moved = movedToIds.length > 0 && (routeReason === 'handed_over' || routeReason === 'escalated')
  return among(people, moved ? movedToIds : assigneeIds)
}

/** The admins. Those who have it now keep it too, where the admins could not settle it by themselves. */
function lastResort(request: Placed, people: Team, now: Date): Placement | undefined {
  const admins = people.filter(isAdmin)
  const alone = request.approvalsRequired === 1 ? moveTo(admins, 'escalated', request, people, now) : undefined
  return alone ?? moveTo([...movedTo(request, people), ...admins], 'escalated', request, people, now)
}

/** Where a request goes that has waited too long, if it can reach anyone new, and whether that is its last step. */
export function escalate(request: Placed, people: Team, now: Date): { to: Placement | undefined; last: boolean } {
  // A request for two people went to everyone qualified from the start.
  const first = request.routeReason !== 'escalated' && request.approvalsRequired === 1
  const next = first ? nextQualified(request, people, now) : undefined
  const ignored = { ...request, ignoredByIds: [...new Set([...request.ignoredByIds, ...request.assigneeIds])] }
  const to = next ? moveTo([next], 'escalated', ignored, people, now) : lastResort(ignored, people, now)
  return { to: to?.assigneeIds.some((id) => !request.assigneeIds.includes(id)) ? to : undefined, last: !next }
}

/** Where a request belongs after the team has changed. */
export function reroute(request: Placed, people: Team, now: Date): Placement {
  const { routeReason, ignoredByIds } = request
  const afresh = { ...routeRequest(request, people, now), movedToIds: [], ignoredByIds: [] }
  if (routeReason !== 'handed_over' && routeReason !== 'escalated') return afresh
  const staying = moveTo(movedTo(request, people), routeReason, request, people, now)
  if (routeReason === 'handed_over') return staying ?? afresh
  const escalated = staying ?? lastResort(request, people, now) ?? afresh
  // It goes back down only for a first choice who has never had it: one who has returned, or has gained its topic.
  const asked = [...ignoredByIds, ...escalated.assigneeIds]
  const newcomer =
    ignoredByIds.length > 0 && afresh.routeReason !== 'stand_in' && afresh.assigneeIds.some((id) => !asked.includes(id))
  return newcomer ? afresh : escalated
}
