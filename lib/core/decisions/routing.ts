import type { Dimension, RouteReason } from '../../contract/requests.ts'
import { canAct, isAdmin, isAway, type Matter, type Member, newApprover, waysToApprove } from './approvers.ts'

export interface Colleague extends Member {
  email: string
  /** The topics of their capabilities and information. */
  topics: string[]
}

export interface Routable extends Matter {
  dimension: Dimension
  approvalsRequired: number
  to?: string | undefined
  topic?: string | undefined
}

export interface Routing {
  assigneeIds: string[]
  routeReason: RouteReason
}

const fold = (text: string): string => text.trim().toLowerCase()

export const findColleague = (people: readonly Colleague[], idOrEmail: string): Colleague | undefined =>
  people.find(({ id, email }) => id === idOrEmail || fold(email) === fold(idOrEmail))

/** Any member can answer a question; approving takes authority. */
export const canDecide = (person: Member, people: readonly Member[], request: Routable, now: Date): boolean =>
  request.dimension === 'authority' ? waysToApprove(person, people, request, now).length > 0 : canAct(person)

export const knowsTopic = (person: Colleague, topic: string | undefined): boolean =>
  topic !== undefined && person.topics.some((each) => fold(each) === fold(topic))

export const idsOf = (people: readonly Member[]): string[] => [...new Set(people.map(({ id }) => id))]

/** Who gets a request meant for `person`: they, or the first stand-in who is not away. Both must be able to decide. */
export function reach(
  person: Colleague,
  people: readonly Colleague[],
  request: Routable,
  now: Date,
): Colleague | undefined {
  if (!canDecide(person, people, request, now)) return undefined
  const passed = new Set<Colleague>()
  let next: Colleague | undefined = person
  while (next && isAway(next, now)) {
    if (passed.has(next)) return undefined
    const { standInId }: Colleague = next
    passed.add(next)
    next = people.find(({ id }) => id === standInId)
  }
  return next && canDecide(next, people, request, now) ? next : undefined
}

type Choice = [RouteReason, Colleague[]]

/** Whom it could be meant for, the best first. */
function choicesFor(request: Routable, able: Colleague[]): Choice[] {
  const named = request.to === undefined ? undefined : findColleague(able, request.to)
  const first: Choice = ['named', named ? [named] : []]
  const owner: Choice = ['owner', able.filter(({ id }) => id === request.ownerId)]
  if (request.dimension === 'authority') return [first, owner, ['authority', able]]
  const knowing = able.filter((person) => knowsTopic(person, request.topic))
  return [first, ['topic', knowing], owner, ['nobody_qualified', able.filter(({ role }) => role === 'admin')]]
}

/** Everyone who could sign. Those who are away are left out only if the rest can give both approvals. */
function routeToTwo(
  request: Routable,
  people: readonly Colleague[],
  able: Colleague[],
  now: Date,
): Routing | undefined {
  const approvers = able.flatMap((person) => waysToApprove(person, people, request, now))
  if (approvers.filter(({ onBehalfOf }) => !onBehalfOf).length < request.approvalsRequired) return undefined
  const present = approvers.filter(({ person }) => !isAway(person, now))
  const suffice = present.some(
    ({ person, onBehalfOf }) => newApprover(present, [{ person, on_behalf_of: onBehalfOf }]) !== null,
  )
  return { assigneeIds: idsOf(suffice ? present.map(({ person }) => person) : able), routeReason: 'authority' }
}

function routeToOne(
  request: Routable,
  people: readonly Colleague[],
  able: Colleague[],
  now: Date,
): Routing | undefined {
  const choices = choicesFor(request, able).filter(([, chosen]) => chosen.length > 0)
  for (const [reason, chosen] of choices) {
    const reached = chosen.flatMap((person) => reach(person, people, request, now) ?? [])
    const onlyStandIns = reached.every((person) => !chosen.includes(person))
    if (reached.length > 0) return { assigneeIds: idsOf(reached), routeReason: onlyStandIns ? 'stand_in' : reason }
  }
  const present = able.filter((person) => !isAway(person, now))
  if (present.length > 0) return { assigneeIds: idsOf(present), routeReason: 'stand_in' }
  return choices[0] && { assigneeIds: idsOf(choices[0][1]), routeReason: choices[0][0] }
}

/** Who is asked, and why. It waits for someone who is away only when nobody else could decide it. */
export function routeRequest(request: Routable, people: readonly Colleague[], now: Date): Routing {
  const able = people.filter((person) => canDecide(person, people, request, now))
  const routing = (request.approvalsRequired > 1 ? routeToTwo : routeToOne)(request, people, able, now)
  if (routing) return routing
  const admins = people.filter(isAdmin)
  // None of them can approve it, but a stand-in can deny it as well as they can.
  const asQuestion: Routable = { ...request, dimension: 'information' }
  const standIns = admins.flatMap((admin) => reach(admin, people, asQuestion, now) ?? [])
  return { assigneeIds: idsOf([...admins, ...standIns]), routeReason: 'nobody_qualified' }
}
