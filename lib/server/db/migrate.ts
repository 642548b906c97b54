import { createHash, randomUUID } from 'node:crypto'
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type pg from 'pg'
import { StartupError } from '../startup-error.ts'
import { withClient } from './pool.ts'

/** The Prisma CLI's own lock and table, so that it and Beckon agree on what is applied. */
export const MIGRATION_LOCK = 72707369
const CREATE_HISTORY = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
  migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`

export async function listMigrations(directory: string): Promise<string[]> {
  const entries = await readdir(directory, { withFileTypes: true })
  return entries.flatMap((entry) => (entry.isDirectory() ? [entry.name] : [])).sort()
}

export async function hasTable(db: pg.Pool | pg.PoolClient, name: string): Promise<boolean> {
  const { rows } = await db.query('SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = $1', [
    name,
  ])
  return rows.length > 0
}

/** Empty for a database that Beckon has never used. */
export async function appliedMigrations(db: pg.Pool | pg.PoolClient): Promise<string[]> {
  if (!(await hasTable(db, '_prisma_migrations'))) return []
  const { rows } = await db.query<{ migration_name: string }>(
    'SELECT migration_name FROM _prisma_migrations WHERE finished_at IS NOT NULL ORDER BY 1',
  )
  return rows.map((row) => row.migration_name)
}

/** What is still to do after `applied`. Data that has a migration unknown to this version is refused. */
export async function missingMigrations(directory: string, applied: string[]): Promise<string[]> {
  const known = await listMigrations(directory)
  const unknown = applied.find((name) => !known.includes(name))
  if (unknown) throw new StartupError(`This data was written by a newer Beckon (migration ${unknown}). Upgrade Beckon.`)
  return known.filter((name) => !applied.includes(name))
}

/** Runs one migration and records it, in the caller's transaction. */
export async function applyMigration(client: pg.PoolClient, directory: string, name: string): Promise<void> {
  const sql = await readFile(join(directory, name, 'migration.sql'), 'utf8')
  await client.query(CREATE_HISTORY)
  await client.query(sql)
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, now(), 1)`,
    [randomUUID(), createHash('sha256').update(sql).digest('hex'), name],
  )
}

/** Applies each missing migration in a transaction of its own. Several processes may run it at once. */
export function migrate(pool: pg.Pool, directory: string): Promise<void> {
  return withClient(pool, async (client) => {
    await client.query('SELECT pg_advisory_lock($1)', [MIGRATION_LOCK])
    for (const name of await missingMigrations(directory, await appliedMigrations(client))) {
      await client.query('BEGIN')
      await applyMigration(client, directory, name).catch((error: Error) => {
        throw new StartupError(
          `Migration ${name} failed and was undone: ${error.message}. Beckon needs a database of its own, which its user owns.`,
        )
      })
      await client.query('COMMIT')
    }
    await client.query('SELECT pg_advisory_unlock($1)', [MIGRATION_LOCK])
  })
}
