import pg from 'pg'
import type { Logger } from 'pino'
import { TRANSACTION_MS } from '../transaction.ts'
import { Engine } from './engine.ts'
import { EmbeddedSocket } from './socket.ts'
import { createIfMissing } from './start.ts'

/** Opens the embedded Postgres in `directory`. The caller holds the data directory's lock. */
export async function openEmbedded(directory: string, log: Logger): Promise<{ pool: pg.Pool; engine: Engine }> {
  await createIfMissing(directory)
  const engine = new Engine(directory, log)
  await engine.start()
  // PGlite is one backend: a second connection would interleave its messages with the first's.
  const pool = new pg.Pool({
    stream: () => new EmbeddedSocket(engine),
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    max: 1,
    pipeline: true,
    connectionTimeoutMillis: TRANSACTION_MS,
    idleTimeoutMillis: 0,
  })
  // Each connection prepares its own statements, and finds the backend as the last one left it.
  pool.on('connect', (client) => void client.query('DEALLOCATE ALL').catch(() => {}))
  return { pool, engine }
}
