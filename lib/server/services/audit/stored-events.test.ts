import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { brotliDecompressSync, gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { EVENT_TYPES } from '../../../contract/events.ts'
import { describeEvent } from '../../../core/wording/event-words.ts'
import { misfits } from '../../testing/events.ts'

const filesIn = (folder) => readdirSync(folder).map((name) => `${folder}/${name}`)
const parseLines = (bytes) =>
  String(bytes)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

function eventsOfHome(file) {
  const input = brotliDecompressSync(readFileSync(file))
  return parseLines(execFileSync('tar', ['-xO', './audit.jsonl'], { input })).filter(({ kind }) => kind === 'event')
}

function eventsOfBackup(file) {
  const lines = parseLines(gunzipSync(readFileSync(file)))
  const start = lines.findIndex(({ table }) => table === 'audit_events')
  const end = lines.findIndex((line, index) => index > start && !Array.isArray(line))
  return lines.slice(start + 1, end).map((row) => JSON.parse(row[lines[start].columns.indexOf('body')]))
}

test.each([
  ...filesIn('e2e/fixtures/homes').map((file) => ({ file, read: eventsOfHome })),
  ...filesIn('e2e/fixtures/backups').map((file) => ({ file, read: eventsOfBackup })),
])('the events in $file fit their schemas and read as words', ({ file, read }) => {
  const events = read(file)
  expect(events.length).toBeGreaterThan(10)
  expect(misfits(events)).toEqual([])
  for (const event of events) expect(describeEvent(event)).not.toMatch(/undefined|\[object/)
})

test('an event may lack a field that was added later, but no other, and may have no unknown one', () => {
  expect(misfits([{ type: 'task.finished', data: { task_id: 'a', ok: true } }])).toEqual([])
  expect(misfits([{ type: 'task.finished', data: { ok: true } }])).toHaveLength(1)
  expect(misfits([{ type: 'task.finished', data: { task_id: 'a', ok: false, interrupted: true } }])).toHaveLength(1)
})

test('an event with no data at all still has a line', () => {
  for (const type of EVENT_TYPES) expect(describeEvent({ type, data: {} })).toMatch(/^[A-Z]/)
})
