import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DEFAULT_POLICY } from '../../contract/agents.ts'
import { LEVELS, RISKS } from '../../contract/common.ts'
import { NO_CAPS, type TeamPolicy } from '../../contract/policy.ts'
import { readPolicy, writePolicy } from './file.ts'

const blank: TeamPolicy = {
  tool_rules: [],
  two_person_scopes: [],
  trusted_servers: [],
  new_agents: DEFAULT_POLICY,
  caps: NO_CAPS,
}

test('any policy reads back as it was written', () => {
  const name = fc.oneof(
    fc.constantFrom('*', '*_x', 'no', 'null', '~', '3.10', '007', 'a: b', '#x', '- x', '<<', '배포', 'a\nb', ' x '),
    fc.string({ minLength: 1, maxLength: 20 }).filter((text) => text.trim() !== ''),
  )
  const time = fc.option(fc.integer({ min: 60, max: 31_536_000 }))
  const rule = fc.record({
    tool: name,
    required_authority: fc.subarray(['*', 'git.push:origin/main', 'filesystem.write:{path}']),
    risk_level: fc.option(fc.constantFrom(...RISKS)),
    forbid: fc.boolean(),
    approvals: fc.constantFrom(1 as const, 2 as const),
  })
  const policy = fc.record({
    tool_rules: fc.array(rule),
    two_person_scopes: fc.subarray(['*', 'git.*', 'payment.send']),
    trusted_servers: fc.array(name),
    new_agents: fc
      .record({ sensitive_paths: fc.array(name), ask_below: fc.double({ min: 0, max: 1, noNaN: true }) })
      .map((set) => ({ ...DEFAULT_POLICY, ...set })),
    caps: fc.record({
      max_level: fc.constantFrom(...LEVELS),
      longest_grant: fc.record({ low: time, medium: time, high: time }),
    }),
  })
  fc.assert(
    fc.property(policy, (given) => void expect(readPolicy(writePolicy(given), given)).toEqual({ change: given })),
    { seed: 19, numRuns: 150 },
  )
})

test('a file as people type it reads like a clean one', () => {
  const typed =
    'tool_rules:  \r\n\r\n\u00A0\u00A0- tool: deploy # ours\r\n    forbid:\u00A0Yes\r    risk_level: HIGH\r\n    required_authority: infra.change\r\ncaps:\r\n  max_level: Semi-auto\r\n  longest_grant: {high: 8\u00A0H}'
  expect(readPolicy(typed, blank)).toEqual({
    change: {
      tool_rules: [
        { tool: 'deploy', forbid: true, risk_level: 'high', required_authority: ['infra.change'], approvals: 1 },
      ],
      caps: { max_level: 'semi_auto', longest_grant: { low: null, medium: null, high: 28_800 } },
    },
  })
})

test.each([
  ['tool_rules:\n  - tool: a\n  - tool: b\n    forbidd: true', 4, /Unknown field/],
  ['tool_rules:\n  - tool: a\n  - tool: git push', 3, /never a command/],
  ['tool_rules:\n  - tool: a\n  - tool: *_delete', 3, /in quotes/],
  ['tool_rules:\n  - tool: “shell”', 2, /curly/],
  ['tool_rules:\n  - tool: a\n    forbid:\n', 3, /no value/],
  ['two_person_scopes:\n  - git.push\n  - git push', 3, /not a scope name/],
  ['caps:\n  longest_grant:\n    high: 30', 3, /a unit/],
  ['caps:\n  longest_grant:\n    high: 400 days', 3, /365 days/],
  ['caps:\n\tmax_level: auto', 2, /Tabs/],
  ['caps: {}\n\ncaps: {}', 3, /unique/],
  ['new_agents:\n  ask_below: 0,7', 2, /a number/],
  ['# nothing\n', 1, /no policy/],
])('the mistake in %j is on line %i', (text, line, message) => {
  expect(readPolicy(text, blank)).toMatchObject({ mistakes: [{ line, message: expect.stringMatching(message) }] })
})

test('a section that the team has set is never cleared by being left out', () => {
  const current = { ...blank, two_person_scopes: ['git.push'] }
  for (const text of ['caps: {}', 'caps: {}\ntwo_person_scopes:'])
    expect(readPolicy(text, current)).toMatchObject({
      mistakes: [{ message: expect.stringContaining('two_person_scopes: []') }],
    })
  expect(readPolicy('two_person_scopes: []', current)).toEqual({ change: { two_person_scopes: [] } })
})
