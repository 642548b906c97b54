import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { fieldTree } from './field-tree.ts'
import { momentDraft, readDate, readMoment } from './moments.ts'

beforeAll(() => vi.stubEnv('TZ', 'America/New_York'))
afterAll(() => vi.unstubAllEnvs())

const plain = fieldTree({ format: 'date-time' })
const zod = (options) => fieldTree(z.toJSONSchema(z.iso.datetime(options)))

test.each([
  [plain, '2030-01-31T09:00', undefined, '2030-01-31T09:00:00-05:00'],
  [plain, '2030-07-31T09:00', undefined, '2030-07-31T09:00:00-04:00'],
  [plain, '2030-01-31T09:00:05', '+05:45', '2030-01-31T09:00:05+05:45'],
  [zod({}), '2030-01-01T08:00', '+09:00', '2029-12-31T23:00:00Z'],
  [zod({ offset: true }), '2030-01-01T08:00', '+09:00', '2030-01-01T08:00:00+09:00'],
  [zod({ precision: 3 }), '2030-01-01T08:00', 'Z', '2030-01-01T08:00:00.000Z'],
  [fieldTree({ format: 'time' }), '09:30', '+09:00', '09:30:00+09:00'],
])('a time is sent with seconds and a zone (%#)', (field, local, zone, value) => {
  expect(readMoment(field, { kind: 'moment', local, zone })).toEqual({ value })
})

test('a time that does not exist is refused', () => {
  expect(readMoment(plain, { kind: 'moment', local: '2030-03-10T02:30' }).problem).toMatch(/clocks skip/)
  expect(readMoment(plain, { kind: 'moment', local: '2030-02-30T10:00' }).problem).toMatch(/Must be a date and time/)
  expect(readDate('date', '2030-02-29').problem).toMatch(/Must be a date/)
})

test('a value keeps its spelling until it is changed', () => {
  const value = '2030-01-31t09:00:00.123456+00:00'
  expect(readMoment(plain, momentDraft(plain, value))).toEqual({ value })
  expect(momentDraft(plain, '2030-01-31T09:00:00')).toBeUndefined()
  expect(momentDraft(zod({}), '2030-01-31T09:00:00+99:00')).toBeUndefined()
})

test.each([
  [z.iso.time(), 'time', '09:30', '24:30'],
  [z.iso.time({ precision: -1 }), 'time', '09:30', '9am'],
  [z.iso.datetime({ local: true }), 'datetime-local', '2030-01-31T09:30', '2030-02-30T09:30'],
  [z.iso.datetime({ local: true, offset: true }), 'datetime-local', '2030-01-31T09:30:05', '2030-01-31'],
])('a time with no zone gets a picker whose value zod accepts (%#)', (schema, picker, good, bad) => {
  expect(fieldTree(z.toJSONSchema(schema))).toMatchObject({ kind: 'date', picker })
  expect(schema.parse(readDate(picker, good).value)).toBe(good)
  expect(readDate(picker, bad).problem).toMatch(/^Must be a/)
})

test('a time that needs more digits than a picker gives stays text', () => {
  expect(fieldTree(z.toJSONSchema(z.iso.time({ precision: 3 }))).kind).toBe('text')
})
