import { cp, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { gunzipSync, gzipSync } from 'node:zlib'
import pino from 'pino'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { createScratchDatabase } from '../testing/database.ts'
import { dumpDatabase } from './backup/dump.ts'
import { loadBackup } from './backup/load.ts'
import { openBackup } from './backup/read.ts'
import { type Database, openDatabase } from './database.ts'
import { appliedMigrations, hasTable, migrate } from './migrate.ts'

const SCHEMA = `
  CREATE TABLE zoo (id serial PRIMARY KEY, "odd ""name" text, big bigint, at timestamptz(3), list text[], doc jsonb, bytes bytea);
  CREATE TABLE animals (id int PRIMARY KEY, zoo_id int NOT NULL REFERENCES zoo, parent int REFERENCES animals, twice int GENERATED ALWAYS AS (id * 2) STORED);
  INSERT INTO zoo (big) VALUES (1);`
const ROWS = String.raw`
  INSERT INTO zoo VALUES (DEFAULT, E'a\n"b"\\ \u2028 😀', 9007199254740993, '2030-01-02 03:04:05.678+09', '{"a,b",NULL,""}', 'null', '\x00ff');
  INSERT INTO zoo (doc, list) VALUES ('{"n": 1.10}', '{}');
  INSERT INTO animals SELECT n, 2, NULLIF(n + 1, 1001) FROM generate_series(1, 1000) n;`

const cleanups: (() => Promise<unknown>)[] = []
let migrations: string
let source: Database
let target: Database

async function createEmptyDirectory() {
  const folder = await mkdtemp(join(tmpdir(), 'beckon-test-'))
  return { directory: join(folder, 'postgres'), drop: () => rm(folder, { recursive: true }) }
}

async function open(): Promise<Database> {
  const scratch = (await createScratchDatabase()) ?? (await createEmptyDirectory())
  const database = await openDatabase(scratch, pino({ level: 'error' }))
  cleanups.push(() => database.close().then(scratch.drop))
  return database
}

async function addMigration(folder: string, name: string, sql: string) {
  await mkdir(join(folder, name))
  await writeFile(join(folder, name, 'migration.sql'), sql)
}

const load = async (bytes: Buffer) => loadBackup(target.pool, await openBackup(Readable.from([bytes])), migrations)
const contents = async ({ pool }: Database) =>
  (await pool.query('SELECT z::text FROM zoo z UNION ALL SELECT a::text FROM animals a ORDER BY 1')).rows

beforeAll(async () => {
  migrations = await mkdtemp(join(tmpdir(), 'beckon-migrations-'))
  cleanups.push(() => rm(migrations, { recursive: true }))
  await addMigration(migrations, '1_zoo', SCHEMA)
  source = await open()
  target = await open()
  await Promise.all([1, 2, 3].map(() => migrate(source.pool, migrations)))
  await source.pool.query(ROWS)
})

afterAll(async () => {
  for (const cleanup of cleanups) await cleanup()
})

test('several runners at once apply a migration once', async () => {
  expect(await appliedMigrations(source.pool)).toEqual(await readdir(migrations))
})

test('a migration that fails is undone, and data from a newer Beckon is refused', async () => {
  const other = await mkdtemp(join(tmpdir(), 'beckon-migrations-'))
  onTestFinished(() => rm(other, { recursive: true }))
  await expect(migrate(source.pool, other)).rejects.toThrow('newer Beckon (migration 1_zoo)')
  await cp(migrations, other, { recursive: true })
  await addMigration(other, '2_broken', 'CREATE TABLE half (); SELECT 1 / 0')
  await expect(migrate(source.pool, other)).rejects.toThrow('2_broken failed and was undone: division by zero')
  expect(await hasTable(source.pool, 'half')).toBe(false)
})

// Guards the embedded database's one connection across PGlite upgrades.
test('callers that mix reads, rollbacks and errors each get their own results', async () => {
  const mix = async (caller: number) => {
    for (let n = caller * 100; n < caller * 100 + 10; n += 1) {
      const undone = source.prisma.$transaction(async (db) => {
        await db.$executeRaw`INSERT INTO animals (id, zoo_id) VALUES (${-n - 1}, 1)`
        throw new Error(`undo ${n}`)
      })
      await expect(undone).rejects.toThrow(`undo ${n}`)
      await expect(source.prisma.$executeRaw`INSERT INTO animals (id, zoo_id) VALUES (1, 1)`).rejects.toThrow(/unique/i)
      expect(await source.prisma.$queryRaw`SELECT ${n}::int AS n, count(*)::int FROM animals WHERE id < 0`).toEqual([
        { n, count: 0 },
      ])
    }
  }
  await Promise.all(Array.from({ length: 20 }, (_, caller) => mix(caller)))
})

test('a backup that is cut off, altered or not one at all loads nothing', async () => {
  const whole = await buffer(dumpDatabase(source, new Date()))
  const lines = gunzipSync(whole).toString().split('\n')
  const without = (index: number) => gzipSync(lines.toSpliced(index, 1).join('\n'))
  const flipped = Buffer.from(whole)
  flipped.writeUInt8(whole.readUInt8(whole.length - 6) ^ 1, whole.length - 6)
  for (const bytes of [whole.subarray(0, whole.length / 2), flipped, without(5), without(-2)])
    await expect(load(bytes)).rejects.toThrow('damaged or cut off')
  for (const bytes of [Buffer.from('-- SQL'), gzipSync('{}\n')])
    await expect(load(bytes)).rejects.toThrow('not a Beckon backup')
  await expect(load(gzipSync(lines.join('\n').replace('"version":1', '"version":2')))).rejects.toThrow('newer Beckon')
  expect(await hasTable(target.pool, 'zoo')).toBe(false)
})

test('a backup is of one instant, holds up no writer, and brings back every value exactly', async () => {
  await source.pool.query('INSERT INTO animals (id, zoo_id) SELECT n, 1 FROM generate_series(2000, 40000) n')
  await source.pool.query('CREATE TABLE not_ours AS SELECT 1 AS n')
  const before = await contents(source)
  const chunks: Buffer[] = []
  for await (const chunk of dumpDatabase(source, new Date()))
    if (chunks.push(chunk) === 1)
      await source.pool.query('INSERT INTO zoo DEFAULT VALUES; DELETE FROM animals WHERE id = 40000')

  expect(await load(Buffer.concat(chunks))).toEqual({ rows: before.length, skippedTables: ['not_ours'] })
  expect(await contents(target)).toEqual(before)
  expect((await target.pool.query('INSERT INTO zoo DEFAULT VALUES RETURNING id')).rows).toEqual([{ id: 4 }])
  await expect(target.pool.query('DELETE FROM zoo WHERE id = 2')).rejects.toThrow('foreign key')
  await expect(load(Buffer.concat(chunks))).rejects.toThrow('already in use')
})
