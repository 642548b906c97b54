import { expect, test } from 'vitest'
import { partsOf } from './action-parts.ts'

test('text of several lines is drawn as lines under its path, and the rest as JSON', () => {
  const args = { to: 'ann', body: 'Hi,\nBye', edits: [1, { line: '1', 'a.b': 'x\ny' }] }
  expect(partsOf({ tool: 'send', args })).toEqual([
    { text: '{\n  "to": "ann"\n}' },
    { label: 'body (text)', text: 'Hi,\nBye' },
    { label: 'edits[0]', text: '1' },
    { label: 'edits[1]', text: '{\n  "line": "1"\n}' },
    { label: 'edits[1]["a.b"] (text)', text: 'x\ny' },
  ])
})

test.each([{}, { line: 'one\n' }, { many: Array(100).fill('a\nb') }])('other arguments stay one block', (args) => {
  expect(partsOf({ tool: 'send', args })).toEqual([{ text: JSON.stringify(args, null, 2) }])
})
