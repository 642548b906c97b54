import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { JOURNEYS } from './journeys.ts'

test('no journey has left npm test by a change of its title', () => {
  const specs = readdirSync('e2e').filter((name) => name.endsWith('.spec.ts'))
  const text = specs.map((name) => name + readFileSync(`e2e/${name}`, 'utf8')).join()
  expect(JOURNEYS.filter((title) => !text.includes(title))).toEqual([])
})
