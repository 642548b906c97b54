import pg from 'pg'
import { StartupError } from '../../startup-error.ts'
import { appliedMigrations, applyMigration, MIGRATION_LOCK } from '../migrate.ts'
import { withClient } from '../pool.ts'
import type { Backup, Batch } from './read.ts'
import { listTables, type Table } from './tables.ts'

/** Committed with the rows, and dropped once their authority has been ended. No server starts before that. */
export const UNFINISHED_RESTORE = '_unfinished_restore'

export interface Loaded {
  rows: number
  /** Tables that shared the database and that no migration of Beckon's makes. */
  skippedTables: string[]
}

const quoted = pg.escapeIdentifier

/** Lets rows go in as they are and in any order, which needs no superuser. Returns the SQL that undoes it. */
async function suspendRules(client: pg.PoolClient, tables: Table[]): Promise<string> {
  const names = tables.map(({ name }) => quoted(name))
  const { rows: keys } = await client.query<{ owner: string; name: string; definition: string }>(
    `SELECT conrelid::regclass::text AS owner, conname AS name, pg_get_constraintdef(oid) AS definition
     FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY($1::text[]::regclass[])`,
    [names],
  )
  for (const key of keys) await client.query(`ALTER TABLE ${key.owner} DROP CONSTRAINT ${quoted(key.name)}`)
  // A migration may have put rows in, and the backup has its own copy of them.
  for (const name of names) await client.query(`ALTER TABLE ${name} DISABLE TRIGGER USER; DELETE FROM ${name}`)
  return [
    ...keys.map((key) => `ALTER TABLE ${key.owner} ADD CONSTRAINT ${quoted(key.name)} ${key.definition}`),
    ...names.map((name) => `ALTER TABLE ${name} ENABLE TRIGGER USER`),
  ].join(';')
}

async function insert(client: pg.PoolClient, table: Table, { columns, rows }: Batch): Promise<void> {
  const values = columns.map((column, index) => {
    if (Object.hasOwn(table.columns, column)) return `(line->>${index})::${table.columns[column]}`
    throw new StartupError(
      `The backup has a column ${table.name}.${column} that Beckon did not make. Nothing was restored.`,
    )
  })
  await client.query(
    `INSERT INTO ${quoted(table.name)} (${columns.map(quoted)}) OVERRIDING SYSTEM VALUE
     SELECT ${values} FROM jsonb_array_elements($1::jsonb) line`,
    [`[${rows}]`],
  )
}

async function advanceSequences(client: pg.PoolClient, table: Table): Promise<void> {
  const { rows } = await client.query<{ name: string; sequence: string }>(
    'SELECT name, sequence FROM unnest($2::text[]) name, pg_get_serial_sequence($1, name) sequence WHERE sequence IS NOT NULL',
    [quoted(table.name), Object.keys(table.columns)],
  )
  for (const { name, sequence } of rows)
    await client.query(`SELECT setval($1, max(${quoted(name)})) FROM ${quoted(table.name)}`, [sequence])
}

async function loadRows(client: pg.PoolClient, tables: Table[], batches: Backup['batches']): Promise<Loaded> {
  const resumeRules = await suspendRules(client, tables)
  const skipped = new Set<string>()
  let rows = 0
  for await (const batch of batches) {
    const table = tables.find(({ name }) => name === batch.table)
    if (table) await insert(client, table, batch)
    else skipped.add(batch.table)
    rows += table ? batch.rows.length : 0
  }
  await client.query(resumeRules)
  for (const table of tables) await advanceSequences(client, table)
  return { rows, skippedTables: [...skipped] }
}

/** Fills a database that Beckon has never used, all or nothing, with the schema that the backup was made under. */
export function loadBackup(pool: pg.Pool, { header, batches }: Backup, migrationsDir: string): Promise<Loaded> {
  return withClient(pool, async (client) => {
    await client.query('BEGIN')
    await client.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK])
    if ((await appliedMigrations(client)).length > 0)
      throw new StartupError('This database is already in use. Create an empty one, and name it in DATABASE_URL.')
    const foreign = (await listTables(client)).map(({ name }) => name)
    for (const name of header.migrations) await applyMigration(client, migrationsDir, name)
    const tables = (await listTables(client)).filter(({ name }) => !foreign.includes(name))
    const loaded = await loadRows(client, tables, batches)
    await client.query(`CREATE TABLE ${UNFINISHED_RESTORE} (backup_made_at text NOT NULL)`)
    await client.query(`INSERT INTO ${UNFINISHED_RESTORE} VALUES ($1)`, [header.created_at])
    await client.query('COMMIT')
    await client.query(`ANALYZE ${tables.map(({ name }) => quoted(name))}`)
    return loaded
  })
}
