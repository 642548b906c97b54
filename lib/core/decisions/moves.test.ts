import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isAway } from './approvers.ts'
import { escalate, moveTo, reroute } from './moves.ts'
import { canDecide, routeRequest } from './routing.ts'

const now = new Date(1000)
const index = fc.nat(4)
const authority = fc.constantFrom([], ['ship.*'])
const teams = fc
  .array(
    fc.record({
      role: fc.constantFrom('admin', 'member', 'member', 'auditor'),
      active: fc.constantFrom(true, true, true, false),
      authority,
      standInScopes: authority,
      topics: fc.constantFrom([], ['tax']),
      awayUntil: fc.constantFrom(null, new Date(0), new Date(2000)),
      standInId: index.map(String),
    }),
    { minLength: 5, maxLength: 5 },
  )
  .map((people) => people.map((person, id) => ({ ...person, id: `${id}`, name: `${id}`, email: `${id}@example.com` })))
const requests = fc.record({
  dimension: fc.constantFrom('information', 'authority'),
  scopes: fc.constantFrom([], ['ship.it']),
  ownerId: index.map(String),
  to: fc.option(index.map(String), { nil: undefined }),
  topic: fc.constantFrom('tax', undefined),
})
const steps = fc.array(fc.oneof(fc.constant('escalate'), index, teams), { maxLength: 8 })

test('whatever happens, a request is with someone who is there and can decide it, if anyone is', () => {
  const property = fc.property(teams, requests, steps, (first, asked, steps) => {
    let people = first
    const routable = { ...asked, approvalsRequired: 1, signed: [], movedToIds: [], ignoredByIds: [] }
    let request = { ...routable, ...routeRequest(routable, people, now) }
    for (const step of [people, ...steps]) {
      if (Array.isArray(step)) people = step
      const to =
        step === 'escalate'
          ? escalate(request, people, now).to
          : typeof step === 'number'
            ? moveTo([people[step]], 'handed_over', request, people, now)
            : reroute(request, people, now)
      request = { ...request, ...to }
      const able = people.filter((person) => canDecide(person, people, request, now) && !isAway(person, now))
      expect(able.some(({ id }) => request.assigneeIds.includes(id))).toBe(able.length > 0)
      if (Array.isArray(step)) expect(reroute(request, people, now).assigneeIds).toEqual(request.assigneeIds)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})
