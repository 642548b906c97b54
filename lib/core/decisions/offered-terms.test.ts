import { expect, test } from 'vitest'
import type { BeckonRequest } from '../../contract/requests.ts'
import { allowLabel, defaultTerms, describeLimits, presetsFor, widerOffers } from './offered-terms.ts'

const request = (fields: object = {}) =>
  ({ kind: 'consent', scopes: ['git.push'], findings: {}, approvals: [], ...fields }) as unknown as BeckonRequest

test.each([
  [{ lasts: 'once' }, 'Allow once', 'once, within 30 minutes'],
  [{ lasts: 'standing', ttl_seconds: 3600 }, 'Allow for 1 hour', 'any number of times for 1 hour, in any session'],
  [
    { lasts: 'standing', ttl_seconds: 5400, max_uses: 3 },
    'Allow for 90 minutes',
    'up to 3 times for 90 minutes, in any session',
  ],
  [{ lasts: 'session' }, 'Allow for this session', 'any number of times until this session ends'],
] as const)('words %j exactly', (terms, label, limits) => {
  expect([allowLabel(request(), terms), describeLimits(terms)]).toEqual([label, limits])
})

test('an agent’s proposal is the default only for a plan', () => {
  const proposal = { session: 'run', grant: { lasts: 'session' } }
  expect(defaultTerms(request(proposal))).toEqual({ lasts: 'session' })
  expect(defaultTerms(request({ ...proposal, action: { tool: 'deploy', args: {} } }))).toEqual({ lasts: 'once' })
})

test('no duration is offered for what can only be approved once, nor a session without one', () => {
  expect(presetsFor(request({ findings: { once_only: 'It cannot be analysed.' } }))).toEqual([])
  expect(presetsFor(request()).map(({ label }) => label)).toEqual(['Once', '15 minutes', '1 hour'])
})

test('offers the folder, then the project, and nothing when no scope widens', () => {
  expect(widerOffers(['filesystem.delete:/repo/tmp/a', 'git.push'], '/repo')).toEqual([
    ['filesystem.delete:/repo/tmp', 'git.push'],
    ['filesystem.delete:/repo', 'git.push'],
  ])
  expect(widerOffers(['git.push'], '/repo')).toEqual([])
})
