import type { Dimension, RouteReason } from '../contract/requests.ts'
import { canAct, isAway, type Matter, type Member, mandatesOf } from './mandates.ts'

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
  request.dimension === 'authority' ? mandatesOf(person, people, request, now).length > 0 : canAct(person)

export const knowsTopic = (person: Colleague, topic: string | undefined): boolean =>
  topic !== undefined && person.topics.some((each) => fold(each) === fold(topic))

function firstChoice(able: Colleague[], request: Routable): [RouteReason, Colleague[]] | undefined {
  const named = request.to === undefined ? undefined : findColleague(able, request.to)
  const owner = able.filter(({ id }) => id === request.ownerId)
  if (request.approvalsRequired > 1) return able.length >= request.approvalsRequired ? ['authority', able] : undefined
  if (named) return ['named', [named]]
  const choices: [RouteReason, Colleague[]][] =
    request.dimension === 'authority'
      ? [
          ['owner', owner],
          ['authority', able],
        ]
      : [
          ['topic', able.filter((person) => knowsTopic(person, request.topic))],
          ['owner', owner],
        ]
  return choices.find(([, chosen]) => chosen.length > 0)
}

/** Who is asked, and why. Someone who is away is replaced by their stand-in, if that person can decide. */
export function routeRequest(request: Routable, people: readonly Colleague[], now: Date): Routing {
  const able = people.filter((person) => canDecide(person, people, request, now))
  const choice = firstChoice(able, request)
  if (!choice) {
    const admins = people.filter((person) => canAct(person) && person.role === 'admin')
    return { assigneeIds: admins.map(({ id }) => id), routeReason: 'nobody_qualified' }
  }
  const [reason, chosen] = choice
  const reached = chosen.map(
    (person) => (isAway(person, now) && able.find(({ id }) => id === person.standInId)) || person,
  )
  const onlyStandIns = reached.every((person) => !chosen.includes(person))
  return { assigneeIds: [...new Set(reached.map(({ id }) => id))], routeReason: onlyStandIns ? 'stand_in' : reason }
}
