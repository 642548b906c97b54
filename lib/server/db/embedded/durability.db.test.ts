import type fs from 'node:fs'
import { chmodSync, cpSync, mkdtempSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pino from 'pino'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { isDatabaseDown } from '../database-errors.ts'
import { listTree } from './damage.ts'
import { openEmbedded } from './open.ts'

const disk = vi.hoisted(() => ({ synced: [] as number[], failing: false }))
vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>()
  const fsyncSync = (descriptor) => {
    if (disk.failing) throw Object.assign(new Error('I/O error'), { code: 'EIO' })
    real.fsyncSync(descriptor)
    disk.synced.push(real.fstatSync(descriptor).ino)
  }
  return { ...real, fsyncSync }
})

const folder = mkdtempSync(join(tmpdir(), 'beckon-test-'))
const live = join(folder, 'live')
const LEDGER = 'beckon-sizes.json'
const files = { table: '', index: '', toast: '', log: '' }
let database: Awaited<ReturnType<typeof open>>

async function open(directory: string) {
  const { pool, engine } = await openEmbedded(directory, pino({ level: 'silent' }))
  pool.on('connect', (client) => client.on('error', () => {}))
  const value = async (sql: string) => Object.values((await pool.query(sql)).rows[0])[0] as string
  return { pool, value, close: () => pool.end().then(() => engine.close()) }
}

/** Between two statements, a copy is what a kill would leave. */
function copy(from: string, name: string): string {
  const directory = join(folder, name)
  rmSync(directory, { recursive: true, force: true })
  cpSync(from, directory, { recursive: true })
  return directory
}

async function countIn(directory: string): Promise<number> {
  const { value, close } = await open(directory)
  return Number(await value('SELECT count(*) FROM notes').finally(close))
}

const unsynced = (directory: string) =>
  [...listTree(directory)].filter(([, { ino }]) => !disk.synced.includes(ino)).map(([name]) => name)
/** Postgres makes these afresh, or can do without them. */
const DISPENSABLE = /pg_internal\.init|postmaster\.pid/
const addNotes = (count: number) =>
  database.pool.query(`INSERT INTO notes (body) SELECT repeat(md5(n::text), 10) FROM generate_series(1, ${count}) n`)

beforeAll(async () => {
  database = await open(live)
  expect(unsynced(live).filter((name) => !DISPENSABLE.test(name))).toEqual([])
  await database.pool.query(`
    CREATE TABLE notes (id serial PRIMARY KEY, body text);
    INSERT INTO notes (body) SELECT string_agg(md5(n::text), '') FROM generate_series(1, 2000) n`)
  await addNotes(1999)
  await database.close()
  copy(live, 'a clean stop')
  rmSync(join(copy(live, 'a run of the first release'), LEDGER))
  database = await open(live)
  await addNotes(500)
  files.table = await database.value("SELECT pg_relation_filepath('notes')")
  files.index = await database.value("SELECT pg_relation_filepath('notes_pkey')")
  files.toast = await database.value("SELECT pg_relation_filepath(reltoastrelid) FROM pg_class WHERE relname = 'notes'")
  files.log = `pg_wal/${await database.value('SELECT pg_walfile_name(pg_current_wal_lsn())')}`
  copy(live, 'a crash')
})
afterAll(async () => {
  await database?.close()
  rmSync(folder, { recursive: true })
})

test('each commit syncs the log before it is acknowledged', async () => {
  for (let commit = 0; commit < 3; commit++) {
    disk.synced.length = 0
    await database.pool.query("UPDATE notes SET body = 'changed' WHERE id = 2")
    expect(disk.synced).toContain(statSync(join(live, files.log)).ino)
  }
})

test('a directory from before Beckon synced is synced whole, and only once', async () => {
  const directory = copy(join(folder, 'a run of the first release'), 'old')
  disk.synced.length = 0
  expect(await countIn(directory)).toBe(2000)
  expect(unsynced(directory).filter((name) => name.startsWith('base/') && !DISPENSABLE.test(name))).toEqual([])
  disk.synced.length = 0
  await countIn(directory)
  expect(disk.synced.length).toBeLessThan(100)
})

const HARMS = {
  'cut short': (path) => truncateSync(path, Math.floor(statSync(path).size / 16_384) * 8192),
  emptied: (path) => truncateSync(path),
  missing: (path) => rmSync(path),
}

describe.each(['a clean stop', 'a crash', 'a run of the first release'])('after %s', (ending) => {
  const hasLedger = ending !== 'a run of the first release'
  const cases = Object.keys(files).flatMap((part) => Object.keys(HARMS).map((harm) => [part, harm]))
  // Without a ledger each case costs a start.
  const tried = hasLedger
    ? cases
    : cases.filter(([part, harm]) => part === 'table' || (harm === 'cut short' && part !== 'log'))

  test.each(tried)('a directory whose %s file is %s is refused, and again at the next try', async (part, harm) => {
    const directory = copy(join(folder, ending), 'harmed')
    HARMS[harm](join(directory, files[part]))
    const cause = new RegExp(`is damaged: .*${hasLedger ? files[part] : '(base/5/|notes)'}.*beckon restore`)
    await expect(open(directory)).rejects.toThrow(cause)
    if (hasLedger || harm === 'emptied') await expect(open(directory)).rejects.toThrow(cause)
  })

  test('bad permissions are named, and mending them is enough', async () => {
    const directory = copy(join(folder, ending), 'harmed')
    for (const path of [directory, join(directory, 'base'), join(directory, files.table)]) {
      chmodSync(path, 0)
      const { message } = await open(directory).catch((error) => error)
      chmodSync(path, 0o700)
      expect(message).toMatch(new RegExp(`permission to read and write ${path}\\..*chmod`))
      expect(message).not.toContain('restore')
    }
    expect(await countIn(directory)).toBe(ending === 'a crash' ? 2500 : 2000)
  })
})

test('a ledger that is torn, or from before another program ran, refuses nothing', async () => {
  const directory = copy(join(folder, 'a clean stop'), 'other')
  const before = readFileSync(join(directory, LEDGER))
  const other = await open(directory)
  await other.pool.query('DELETE FROM notes WHERE id > 10')
  await other.pool.query('VACUUM notes')
  await other.close()
  for (const ledger of [before, before.subarray(0, 50)]) {
    writeFileSync(join(directory, LEDGER), ledger)
    expect(await countIn(directory)).toBe(10)
  }
})

test('a Postgres that dies fails its statement as down, and the next one finds it running again', async () => {
  disk.failing = true
  const error = await addNotes(0)
    .then(() => database.pool.query("UPDATE notes SET body = '' WHERE id = 2"))
    .catch((error) => error)
  disk.failing = false
  expect(isDatabaseDown(error)).toBe(true)
  expect(await database.value('SELECT count(*) FROM notes')).toBe('2500')
})

test('a crash just after files have shrunk, gone or been recycled is no damage', async () => {
  await database.pool.query('CHECKPOINT')
  const size = statSync(join(live, files.table)).size
  await database.pool.query('DELETE FROM notes WHERE id > 10')
  await database.pool.query('VACUUM notes')
  expect(statSync(join(live, files.table)).size).toBeLessThan(size)
  expect(await countIn(copy(live, 'shrunk'))).toBe(10)
  for (const sql of ['VACUUM FULL notes', 'SELECT pg_switch_wal()', 'CHECKPOINT', 'TRUNCATE notes'])
    await database.pool.query(sql)
  expect(await countIn(copy(live, 'shrunk'))).toBe(0)
})
