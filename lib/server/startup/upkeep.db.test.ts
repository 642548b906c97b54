import { createReadStream } from 'node:fs'
import { cp, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { gunzipSync } from 'node:zlib'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { dumpDatabase } from '../db/backup/dump.ts'
import { openBackup } from '../db/backup/read.ts'
import { listMigrations } from '../db/migrate.ts'
import { MIGRATIONS_DIR } from '../package-files.ts'
import { createFirstAdmin } from '../services/people/first-admin.ts'
import { copyEmbeddedTemplate } from '../testing/template.ts'
import { readSettings, type Settings } from './settings.ts'
import { embeddedDirectory, openStorage, type Storage } from './storage.ts'
import { backUpBeforeUpgrade, upkeepJobs } from './upkeep.ts'

const HOUR_MS = 3_600_000
let settings: Settings
let storage: Storage

beforeAll(async () => {
  const dataDir = await mkdtemp(join(tmpdir(), 'beckon-upkeep-'))
  await copyEmbeddedTemplate(embeddedDirectory(dataDir))
  settings = readSettings({ dataDir }, { BECKON_BACKUPS_KEPT: '2', BECKON_LOG_LEVEL: 'error' })
  storage = await openStorage(settings)
})

afterAll(async () => {
  await storage.close()
  await rm(settings.dataDir, { recursive: true })
})

async function runJob(name: string, laterMs = 0) {
  const job = upkeepJobs(settings).find((each) => each.name === name)
  await job?.run({ ...storage.ctx, now: () => new Date(Date.now() + laterMs) })
}
const backups = async () => (await readdir(join(settings.dataDir, 'backups'))).sort()

test('timed backups begin with the first admin, come when due, and the newest are kept', async () => {
  await runJob('backup')
  expect(await backups()).toEqual([])
  await createFirstAdmin(storage.ctx, { name: 'Admin', email: 'admin@example.com', password: 'a long password' })
  await runJob('backup')
  await runJob('backup', HOUR_MS / 2)
  const first = await backups()
  expect(first).toHaveLength(1)
  await runJob('backup', 2 * HOUR_MS)
  await runJob('backup', 4 * HOUR_MS)
  expect(await backups()).toHaveLength(2)
  expect(await backups()).not.toContain(first[0])
})

test('data is backed up before a new migration, and only then', async () => {
  const { database } = storage.ctx
  expect(await backUpBeforeUpgrade(database, settings.dataDir, MIGRATIONS_DIR)).toBeNull()
  const newer = join(settings.dataDir, 'migrations')
  await cp(MIGRATIONS_DIR, newer, { recursive: true })
  await mkdir(join(newer, '99990101000000_next'))
  await writeFile(join(newer, '99990101000000_next/migration.sql'), 'SELECT 1')
  const file = await backUpBeforeUpgrade(database, settings.dataDir, newer)
  const { header } = await openBackup(createReadStream(String(file)))
  expect(header.migrations).toEqual(await listMigrations(MIGRATIONS_DIR))
})

test('vacuuming keeps a table that is often updated from growing', async () => {
  const { pool } = storage.ctx.database
  const size = async () => Number((await pool.query("SELECT pg_relation_size('churn') AS bytes")).rows[0].bytes)
  await pool.query('CREATE TABLE churn AS SELECT generate_series(1, 5000) AS n')
  const fresh = await size()
  for (let round = 0; round < 6; round += 1) {
    await pool.query('UPDATE churn SET n = n + 1; SELECT pg_stat_force_next_flush()')
    await runJob('vacuum')
  }
  expect(await size()).toBeLessThan(fresh * 3)
})

test('a backup holds no browser’s sign-in', async () => {
  const { db, database } = storage.ctx
  const now = new Date()
  const { id } = await db.person.findFirstOrThrow()
  await db.signIn.create({
    data: { id: 'sin_1', userId: id, token: 'a-live-sign-in', expiresAt: now, createdAt: now, updatedAt: now },
  })
  const text = gunzipSync(await buffer(dumpDatabase(database, now))).toString()
  expect(text).toContain(id)
  expect(text).not.toContain('a-live-sign-in')
})
