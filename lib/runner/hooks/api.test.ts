import { once } from 'node:events'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { passGate, readContext, reportOutcome } from '../../client/routes.ts'
import { claudeCode } from '../agents/claude-code/hook.ts'
import { createHook } from './settings.ts'

afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

/** The server as a hook sees it that took `startSeconds` to start. */
async function serverFor(listener: RequestListener, startSeconds = 0) {
  const http = createServer(listener).listen(0, '127.0.0.1')
  await once(http, 'listening')
  onTestFinished(() => http.close().closeAllConnections())
  vi.stubEnv('BECKON_URL', `http://127.0.0.1:${(http.address() as AddressInfo).port}`).stubEnv('BECKON_KEY', 'key')
  vi.spyOn(process, 'uptime').mockReturnValue(startSeconds)
  return createHook(claudeCode, {}, {}).api()
}

const stopClock = () => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] })

/** How long, by the stopped clock, a call that gets no reply is given. */
async function timeGiven(call: Promise<unknown>) {
  const from = Date.now()
  vi.advanceTimersToNextTimer()
  await expect(call).rejects.toThrow(/no answer in time/)
  return Date.now() - from
}

test.each([
  [0.25, 3750],
  [2.5, 1500],
  [6, 1000],
])('after a start of %d s, a server that hangs is given %d ms', async (startSeconds, ms) => {
  stopClock()
  const server = await serverFor(() => {}, startSeconds)
  expect(await timeGiven(server.call(passGate, { body: {} }))).toBe(ms)
})

test('once the server has replied, the start no longer counts against it', async () => {
  stopClock()
  const server = await serverFor(({ url }, response) => url?.endsWith('/context') && response.end('{}'), 3)
  await server.call(readContext, {})
  vi.clearAllTimers()
  expect(await timeGiven(server.call(passGate, { body: {} }))).toBe(4000)
})

test.each([
  ['a broken line and a gateway error', ['broken', 502, 200], 0],
  ['a refusal', [409], 1],
  ['an outage', [503, 503, 503, 503], 1],
])('a report that meets %s', async (_, replies, complaints) => {
  vi.useFakeTimers({ toFake: ['Date'] })
  const complain = vi.spyOn(console, 'error').mockImplementation(() => {})
  let tries = 0
  const server = await serverFor((_request, response) => {
    const reply = replies[tries++] ?? 200
    if (reply === 'broken') response.destroy()
    else response.writeHead(reply).end('{}')
  })
  await server.report(reportOutcome, { body: {} })
  expect([tries, complain.mock.calls.length]).toEqual([replies.length, complaints])
})

test('a report that has used up its time is not tried again', async () => {
  vi.spyOn(console, 'error').mockImplementation(() => {})
  const listener = vi.fn((_request, response) => response.destroy())
  await (await serverFor(listener, 4)).report(reportOutcome, { body: {} })
  expect(listener.mock.calls.length).toBeLessThan(2)
})
