import fc from 'fast-check'
import { expect, test } from 'vitest'
import { CHANNEL_EVENTS } from '../../contract/channels.ts'
import { labelEventType } from '../../core/wording/event-words.ts'
import { startMailServer } from '../testing/receivers.ts'
import { refusalOf } from './addresses.ts'
import { sendEmail } from './email.ts'
import { eventMessage, mergeMessages, plainText, requestMessage, testMessage } from './message.ts'
import { ntfyPost } from './ntfy.ts'
import { slackPost } from './slack/message.ts'
import { isQuiet, paceAfterMessage } from './timing.ts'

test.each([
  ['169.254.0.1', false, false],
  ['::ffff:169.254.7.7', false, false],
  ['::ffff:a9fe:707', false, false],
  ['64:ff9b::a9fe:707', false, false],
  ['fe80::1%eth0', false, false],
  ['febf::1', false, false],
  ['127.0.0.1', true, false],
  ['::1', true, false],
  ['0.0.0.0', true, false],
  ['::ffff:10.1.2.3', true, false],
  ['192.168.1.1', true, false],
  ['fd12::1', true, false],
  ['203.0.113.5', true, true],
  ['2001:db8::1', true, true],
])('%s: allowed for an admin %s, for a member %s', (address, admin, member) => {
  const allowed = (publicOnly) => refusalOf(['203.0.113.9', address], publicOnly) === null
  expect([allowed(false), allowed(true)]).toEqual([admin, member])
})

test.each([
  ['22:00', '07:00', 'Asia/Seoul', '2026-01-01T13:00Z', true],
  ['22:00', '07:00', 'Asia/Seoul', '2026-01-01T12:59Z', false],
  ['22:00', '07:00', 'Asia/Seoul', '2026-01-01T15:10Z', true],
  ['22:00', '07:00', 'Asia/Seoul', '2026-01-01T22:00Z', false],
  ['00:00', '06:00', 'UTC', '2026-01-01T00:30Z', true],
  ['12:00', '13:00', 'Asia/Kathmandu', '2026-01-01T06:15Z', true],
  // The same instant of the day, before and after the clocks change.
  ['22:00', '07:00', 'America/New_York', '2026-03-07T11:30Z', true],
  ['22:00', '07:00', 'America/New_York', '2026-03-08T11:30Z', false],
])('quiet from %s to %s in %s, at %s: %s', (from, to, time_zone, at, quiet) => {
  expect(isQuiet({ from, to, time_zone, allow_high: false }, 'high', new Date(at))).toBe(quiet)
  expect(isQuiet({ from, to, time_zone, allow_high: true }, 'high', new Date(at))).toBe(false)
})

test('an endless stream is paced at five messages a second apart, then one in ten seconds', () => {
  let pace = { refilledAt: new Date(0), restUntil: new Date(0) }
  const seconds = Array.from({ length: 8 }, () => {
    const now = pace.restUntil
    pace = paceAfterMessage(pace.refilledAt, now)
    return now.getTime() / 1000
  })
  expect(seconds).toEqual([0, 1, 2, 3, 4, 10, 20, 30])
})

test('whatever an agent writes stays one inert line, in a message that every service takes', () => {
  const pieces = [
    '<!channel>',
    '<https://example.com|x>',
    '@here',
    '\r\nBcc: x',
    '\u202E',
    '&',
    '"',
    '한'.repeat(700),
    '😀',
  ]
  const words = fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string()), { minLength: 1 })
    .map((all) => all.join(' '))
  const property = fc.property(words, fc.integer({ min: 1, max: 9 }), (text, count) => {
    const request = {
      ...{ kind: 'consent', status: 'pending', urgency: 'high', url: 'http://127.0.0.1/requests/req_1' },
      ...{ agent: { name: text }, question: text, scopes: [text], approvals: [], expires_at: '2026-01-01T00:00:00Z' },
    }
    const named = (_, at) => requestMessage('request.created', { ...request, agent: { name: at + text } })
    const message = mergeMessages(Array.from({ length: count }, named), request.url)
    expect([message.title, ...message.lines, ...message.fields.flat()].join('')).not.toMatch(/[\r\n\u202E]/)
    expect(slackPost(message).body.replace(/<[^<>|]+\|Open in Beckon>\*","verbatim/, '')).not.toMatch(/[<>]|\s@here/)
    expect(ntfyPost(null, message).headers.title).toMatch(/^[ -~]+$/)
    expect(Buffer.byteLength(JSON.stringify([message.title, plainText(message), message.url]))).toBeLessThan(3900)
  })
  fc.assert(property, { seed: 8, numRuns: 100 })
})

test.each(['onConnect', 'onRcptTo'])('a mail server that stalls at %s is given up on', async (stage) => {
  const abort = new AbortController()
  const { port, close } = await startMailServer({ [stage]: () => abort.abort() })
  const destination = { url: `smtp://127.0.0.1:${port}`, publicOnly: false }
  const envelope = { from: 'beckon@example.com', to: ['team@example.com'] }
  await expect(sendEmail(destination, envelope, testMessage(''), abort.signal)).rejects.toThrow()
  close()
})

test('a message names the fields of a form, and none of their values', () => {
  const schema = {
    type: 'object',
    properties: { host: { title: 'Host', default: 'db.internal' }, port: { title: 'Port' } },
  }
  const request = { kind: 'question', status: 'pending', question: 'Where?', agent: { name: 'A' }, schema }
  const text = plainText(requestMessage('request.created', { ...request, scopes: [], expires_at: '2026-01-01T00:00Z' }))
  expect(text).toContain('Asks for: Host, Port')
  expect(text).not.toContain('db.internal')
})

const told = (type, name, data = {}) => eventMessage(type, { data: { url: 'http://127.0.0.1/audit', ...data } }, name)

test('no message says twice what happened, alone or in a burst', () => {
  for (const type of CHANNEL_EVENTS) {
    const message = told(type, 'bot')
    const burst = mergeMessages([message, testMessage('')], '')
    for (const text of [message.title + plainText(message), JSON.parse(slackPost(message).body).text, plainText(burst)])
      expect(text.split(labelEventType(type))).toHaveLength(2)
    expect(ntfyPost(null, message).body).not.toBe('')
  }
})

test('a burst counts like messages on one line, and those that do not fit', () => {
  const messages = [
    ...Array(3).fill(told('grant.revoked', 'bot')),
    told('agent.level_changed', 'bot', { from: 'auto', to: 'manual' }),
    ...[...'abcdee'].map((name) => told('agent.created', name)),
  ]
  expect(mergeMessages(messages, '').lines).toEqual([
    'Grant revoked: bot (3 times)',
    'Agent level changed: bot. From Auto to Manual.',
    ...[...'abcd'].map((name) => `Agent created: ${name}`),
    'And 2 more.',
  ])
})
