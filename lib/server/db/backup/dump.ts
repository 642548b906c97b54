import { randomBytes } from 'node:crypto'
import { pipeline, Readable } from 'node:stream'
import { createGzip } from 'node:zlib'
import pg from 'pg'
import type { Database } from '../database.ts'
import { appliedMigrations } from '../migrate.ts'
import { withClient } from '../pool.ts'
import { BACKUP_VERSION, type BackupHeader, type Marker } from './format.ts'
import { listTables } from './tables.ts'

const ROWS_PER_FETCH = 200
/** With these rows, whoever read a backup could act as a signed-in person. A restore signs everyone out anyway. */
const LEFT_OUT = 'sign_ins'

interface Snapshot {
  migrations: string[]
  tables: { table: string; columns: string[]; cursor: string }[]
}

const line = (value: BackupHeader | Marker): string => `${JSON.stringify(value)}\n`

/** Every table at one instant, as cursors that outlive their transaction. */
async function takeSnapshot(client: pg.PoolClient): Promise<Snapshot> {
  await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL DateStyle = 'ISO'")
  const snapshot: Snapshot = { migrations: await appliedMigrations(client), tables: [] }
  for (const table of await listTables(client)) {
    if (table.name === LEFT_OUT) continue
    const cursor = `backup_${randomBytes(8).toString('hex')}`
    const columns = Object.keys(table.columns)
    const values = columns.map((column) => `${pg.escapeIdentifier(column)}::text`)
    await client.query(`DECLARE ${cursor} NO SCROLL CURSOR WITH HOLD FOR
      SELECT to_json(ARRAY[${values}])::text AS line FROM ${pg.escapeIdentifier(table.name)}`)
    snapshot.tables.push({ table: table.name, columns, cursor })
  }
  await client.query('COMMIT')
  return snapshot
}

async function* readSnapshot(session: pg.Pool | pg.PoolClient, snapshot: Snapshot, at: Date): AsyncGenerator<string> {
  yield line({
    format: 'beckon-backup',
    version: BACKUP_VERSION,
    created_at: at.toISOString(),
    migrations: snapshot.migrations,
  })
  let total = 0
  for (const { table, columns, cursor } of snapshot.tables) {
    yield line({ table, columns })
    for (let more = true; more; ) {
      const { rows } = await session.query<{ line: string }>(`FETCH ${ROWS_PER_FETCH} FROM ${cursor}`)
      yield rows.map((row) => `${row.line}\n`).join('')
      total += rows.length
      more = rows.length === ROWS_PER_FETCH
    }
  }
  yield line({ end: true, rows: total })
}

async function* backupLines({ pool, embedded }: Database, at: Date): AsyncGenerator<string> {
  if (embedded) {
    // Its one backend keeps the cursors, so requests take turns with the fetches and a slow reader stalls nobody.
    const snapshot = await withClient(pool, takeSnapshot)
    try {
      yield* readSnapshot(pool, snapshot, at)
    } finally {
      await pool.query(snapshot.tables.map(({ cursor }) => `CLOSE ${cursor}`).join(';'))
    }
    return
  }
  const client = await pool.connect()
  try {
    yield* readSnapshot(client, await takeSnapshot(client), at)
  } finally {
    // Dropping the connection closes its cursors.
    client.release(true)
  }
}

/** The bytes of a consistent backup, made as fast as they are read. A failure destroys the stream. */
export function dumpDatabase(database: Database, at: Date): Readable {
  return pipeline(Readable.from(backupLines(database, at), { objectMode: false }), createGzip(), () => {})
}
