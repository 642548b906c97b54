import { expect, test } from 'vitest'
import { vapidSubject } from './push.ts'
import { ntfyShAllowance, paceAfterMessage, restAfterFailure, retryDelayMs } from './timing.ts'
import { SendError } from './types.ts'

test.each([
  ['https://beckon.example.org', 'a@example.org', 'https://beckon.example.org'],
  ['https://localhost:4680', 'a@example.org', 'mailto:a@example.org'],
  ['https://192.168.0.2', 'a@example.org', 'mailto:a@example.org'],
  ['https://mini.local', 'a@localhost', 'mailto:beckon@example.com'],
  ['http://beckon.example.org', 'a@office.lan', 'mailto:beckon@example.com'],
])('push from %s for %s names %s as its contact', (url, email, subject) => {
  expect(vapidSubject(url, email)).toBe(subject)
})

test.each([1, 3, 20])('%i busy channels on ntfy.sh stay within its 250 messages a day', (channels) => {
  let [pace, sent] = [{ refilledAt: new Date(0), restUntil: new Date(0) }, 0]
  for (; pace.restUntil.getTime() < 86_400_000; sent += channels)
    pace = paceAfterMessage(pace.refilledAt, pace.restUntil, ntfyShAllowance(channels))
  expect(sent).toBeLessThanOrEqual(250)
  expect(sent).toBeGreaterThan(200)
})

test('retries are spread out', () => {
  const delays = Array.from({ length: 50 }, () => retryDelayMs(3))
  expect(new Set(delays).size).toBeGreaterThan(10)
  expect(delays.every((delay) => delay >= 240_000 && delay <= 300_000)).toBe(true)
})

test('a bare 429 rests a channel for longer each time, up to an hour', () => {
  const minutes = [1, 2, 3, 8].map((attempts) => restAfterFailure(new SendError('', 429), attempts) / 60_000)
  expect(minutes).toEqual([1, 2, 4, 60])
})
