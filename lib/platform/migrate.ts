import { createHash, randomUUID } from 'node:crypto'
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type pg from 'pg'
import { StartupError } from './startup-error.ts'

/** The Prisma CLI's own lock and table, so that it and Beckon agree on what is applied. */
const MIGRATION_LOCK = 72707369
const CREATE_HISTORY = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
  migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`

export async function listMigrations(directory: string): Promise<string[]> {
  const entries = await readdir(directory, { withFileTypes: true })
  return entries.flatMap((entry) => (entry.isDirectory() ? [entry.name] : [])).sort()
}

/** Applies each missing migration in a transaction of its own. Several processes may run it at once. */
export async function migrate(pool: pg.Pool, directory: string): Promise<void> {
  const known = await listMigrations(directory)
  const client = await pool.connect()
  try {
    await client.query('SELECT pg_advisory_lock($1)', [MIGRATION_LOCK])
    await client.query(CREATE_HISTORY)
    const history = await client.query<{ migration_name: string }>('SELECT migration_name FROM _prisma_migrations')
    const applied = history.rows.map((row) => row.migration_name)
    const unknown = applied.find((name) => !known.includes(name))
    if (unknown)
      throw new StartupError(`This data was written by a newer Beckon (migration ${unknown}). Upgrade Beckon.`)
    for (const name of known.filter((name) => !applied.includes(name))) await apply(client, directory, name)
    await client.query('SELECT pg_advisory_unlock($1)', [MIGRATION_LOCK])
    client.release()
  } catch (error) {
    // Dropping the connection rolls back and frees the lock.
    client.release(true)
    throw error
  }
}

async function apply(client: pg.PoolClient, directory: string, name: string): Promise<void> {
  const sql = await readFile(join(directory, name, 'migration.sql'), 'utf8')
  await client.query('BEGIN')
  await client.query(sql)
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, now(), 1)`,
    [randomUUID(), createHash('sha256').update(sql).digest('hex'), name],
  )
  await client.query('COMMIT')
}
