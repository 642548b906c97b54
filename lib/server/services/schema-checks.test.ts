import { expect, it } from 'vitest'
import { parseJson } from '../../contract/json.ts'
import { checkValue } from './schema-checks.ts'

it('serves the main thread and another agent while one agent’s slow patterns are checked', async () => {
  const order = []
  const slow = Array.from({ length: 4 }, () =>
    checkValue('one', { pattern: '^(a+)+$' }, `${'a'.repeat(40)}!`).then(([{ message }]) => order.push(message)),
  )
  setImmediate(() => order.push('main'))
  const other = checkValue('other', { minimum: 2 }, 2).then((problems) => order.push(problems))
  await Promise.all([...slow, other])
  const gaveUp = expect.stringContaining('took too long')
  expect(order).toEqual(['main', gaveUp, [], gaveUp, gaveUp, gaveUp])
})

it('keeps the digits of numbers on their way to the thread', async () => {
  const [schema, value] = parseJson('[{"maximum": 1234567890123456789}, 1234567890123456790]')
  expect(await checkValue('one', schema, value)).toHaveLength(1)
})
