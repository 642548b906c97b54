import { expect, test } from 'vitest'
import { destinationOf } from './next-path'

const origin = 'https://beckon.example.com'

test.each(['/requests/req_1?view=all#top', '//twice'])('keeps the path %s', (path) => {
  expect(destinationOf(origin + path, origin)).toBe(origin + path)
})

test.each([
  null,
  '',
  '/sign-in?next=/sign-in',
  '//example.org',
  '/\\example.org',
  '/\t/example.org',
  'https://beckon.example.com.example.org/',
  'https://beckon.example.com@example.org/',
  'blob:https://beckon.example.com/1',
  'javascript:void(0)',
  'http://[',
])('goes to the inbox instead of %j', (next) => {
  expect(destinationOf(next, origin)).toBe(`${origin}/inbox`)
})
