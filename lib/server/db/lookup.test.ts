import { expect, test } from 'vitest'
import { lookup } from './lookup.ts'

function recording() {
  const statements = []
  const find = lookup(async (sql, { values: [keys] }) => {
    statements.push([sql.name, ...keys])
    return keys
      .filter((key) => key !== 'absent')
      .map((key) => ({ key }))
      .reverse()
  })
  return { statements, find }
}
const pool = async () => []
const transaction = async () => []

test('lookups of one turn share a statement, and each gets its own row', async () => {
  const { statements, find } = recording()
  const found = await Promise.all(['a', 'absent', 'nul\0', 'b', 'a'].map((key) => find(pool, key)))
  expect(found).toEqual([{ key: 'a' }, undefined, undefined, { key: 'b' }, { key: 'a' }])
  expect(statements).toEqual([['pool', 'a', 'absent', 'b']])
})

test('a transaction shares with nobody, and a later lookup reads again', async () => {
  const { statements, find } = recording()
  await Promise.all([find(pool, 'a'), find(transaction, 'a')])
  await find(pool, 'a')
  expect(statements).toEqual([
    ['pool', 'a'],
    ['transaction', 'a'],
    ['pool', 'a'],
  ])
})
