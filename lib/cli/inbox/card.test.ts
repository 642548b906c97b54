import { expect, test } from 'vitest'
import { cardLines } from './card.ts'

test('a settled answer is printed under its labels, with no control character', () => {
  const request = {
    kind: 'question',
    dimension: 'information',
    status: 'answered',
    question: 'Where?',
    agent: { name: 'Builder', level: 'auto' },
    route_reason: 'owner',
    findings: {},
    approvals: [],
    schema: { properties: { region: { title: 'Region', enum: ['eu', 'us'], enumNames: ['Europe', 'US East'] } } },
    result: {
      value: { region: 'us', note: '\u001b[2J' },
      provenance: { source: 'memory', timestamp: '2030-01-31T09:00:00Z' },
    },
  }
  const lines = cardLines({ request, subject: { args: undefined, scopes: [], risk: null }, sentTo: [], related: [] })
  expect(lines.join('\n')).toMatch(/Region: US East\n.*note: ⟨U\+001B⟩\[2J/)
})
