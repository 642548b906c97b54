import { expect, test } from 'vitest'
import { z } from 'zod'
import { answerSchema } from './answer-schema.ts'
import cases from './fixtures/forms.json'
import { describeValue } from './value-words.ts'

const titled = (labels) => ({ oneOf: Object.entries(labels).map(([value, title]) => ({ const: value, title })) })
const regions = titled({ eu: 'Europe', us: 'US East' })
const rollout = z.toJSONSchema(
  z.discriminatedUnion('how', [
    z.object({ how: z.literal('now') }),
    z.object({ how: z.literal('canary'), percent: z.int().meta({ title: 'Share' }) }),
  ]),
)

test.each([
  ['text', answerSchema({}), 'One\nTwo', 'One\nTwo'],
  ['an option', answerSchema({ options: ['eu', { value: { zone: 2 }, label: 'US East' }] }), { zone: 2 }, 'US East'],
  ['an option with no label', answerSchema({ options: ['eu', { value: { zone: 2 } }] }), { zone: 2 }, 'zone: 2'],
  ['options that look alike', { enum: [10, '10'] }, '10', '"10"'],
  ['several options', { type: 'array', items: regions }, ['eu', 'us'], '• Europe\n• US East'],
  ['a ranking', { items: regions, 'x-beckon-widget': 'ranked' }, ['us', 'eu'], '1. US East\n2. Europe'],
  ['a tuple', { prefixItems: [{ type: 'number', title: 'Width' }] }, [3, 4], 'Width: 3\n2. 4'],
  ['a branch', rollout, { how: 'canary', percent: 5 }, 'canary:\n  Share: 5'],
  ['a branch that is only its tag', rollout, { how: 'now' }, 'now'],
  ['a password', { properties: { pin: { format: 'password' } } }, { pin: 'sesame' }, 'pin: (hidden)'],
  ['no default that was left out', { properties: { a: { default: 1 } } }, { b: 2 }, 'b: 2'],
  ['a value that does not fit', { type: 'string' }, [true], '1. Yes'],
  ['what is empty', true, { a: '', b: [], c: {}, d: null }, 'a: (empty)\nb: (empty)\nc: (empty)\nd: None'],
  ['text that poses as a field', true, { 'a\nb': 'x\nadmin: Yes' }, 'a b:\n  x\n  admin: Yes'],
])('tells %s', (_name, schema, value, text) => expect(describeValue(value, schema)).toBe(text))

test('a form is told under its titles, with its groups indented', () => {
  const properties = {
    region: { title: 'Region', ...regions },
    notify: { title: 'Announce it?', type: 'boolean' },
    steps: { title: 'Steps', items: { properties: { run: { title: 'Command' }, retries: { type: 'integer' } } } },
  }
  const value = { steps: [{ run: 'build', retries: 0 }], notify: false, region: 'us' }
  expect(describeValue(value, { properties }).split('\n')).toEqual([
    'Region: US East',
    'Announce it? No',
    'Steps:',
    '  1. Command: build',
    '     retries: 0',
  ])
})

test.each(cases)('$id: no valid answer is told as JSON', ({ schema, valid }) => {
  for (const value of valid) expect(describeValue(value, schema)).not.toMatch(/^$|\{"|\["|undefined|\[object/)
})

test('a value too large for a form is still told whole', () => {
  const value = Array.from({ length: 50_000 }, (_, n) => n)
  expect(
    describeValue(value, { items: { type: 'integer' } })
      .split('\n')
      .at(-1),
  ).toBe('50000. 49999')
})
