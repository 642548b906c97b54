import { existsSync } from 'node:fs'
import { mkdir, readFile, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { Duplex } from 'node:stream'
import type { PGlite } from '@electric-sql/pglite'
import pg from 'pg'
import { TRANSACTION_MS } from './pipeline.ts'
import { StartupError } from './startup-error.ts'

/** PGlite opens only the files of its own Postgres major, which any of its releases may change. */
const EMBEDDED_MAJOR = '19'
const TERMINATE = 0x58

/** Looks like a socket to `pg`, and hands whole protocol messages to PGlite. No port is ever opened. */
class EmbeddedSocket extends Duplex {
  readonly #database: PGlite
  #unread: Buffer = Buffer.alloc(0)
  #greeted = false

  constructor(database: PGlite) {
    super()
    this.#database = database
  }

  connect(): void {
    setImmediate(() => this.emit('connect'))
  }
  setNoDelay(): void {}
  setKeepAlive(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error | null) => void): void {
    this.#unread = Buffer.concat([this.#unread, ...chunks.map(({ chunk }) => chunk)])
    this.#execute().then(() => done(), done)
  }

  override _destroy(error: Error | null, done: (error?: Error | null) => void): void {
    // The next connection gets the same backend, and must not inherit an open transaction.
    if (this.#database.closed || !this.#database.isInTransaction()) done(error)
    else this.#database.exec('ROLLBACK').then(() => done(error), done)
  }

  #takeMessage(): Buffer | null {
    const typeBytes = this.#greeted ? 1 : 0
    if (this.#unread.length < typeBytes + 4) return null
    const size = typeBytes + this.#unread.readInt32BE(typeBytes)
    if (this.#unread.length < size) return null
    const message = this.#unread.subarray(0, size)
    this.#unread = this.#unread.subarray(size)
    return message
  }

  async #execute(): Promise<void> {
    const replies: Buffer[] = []
    const onRawData = (data: Uint8Array): void => void replies.push(Buffer.from(data))
    for (let message = this.#takeMessage(); message; message = this.#takeMessage()) {
      if (this.#greeted && message[0] === TERMINATE) return void this.push(null)
      this.#greeted = true
      const whole = message
      await this.#database.runExclusive(() => this.#database.execProtocolRawStream(whole, { onRawData }))
    }
    // Replying on a later turn lets timers and sockets run between queries.
    if (replies.length > 0) setImmediate(() => this.push(Buffer.concat(replies)))
  }
}

async function startEngine(directory: string | undefined): Promise<PGlite> {
  const [{ PGlite }, { pg_trgm }] = await Promise.all([
    import('@electric-sql/pglite'),
    import('@electric-sql/pglite/contrib/pg_trgm'),
  ])
  return PGlite.create({ dataDir: directory, extensions: { pg_trgm } })
}

/** Made beside its place and then moved in, so that a crash at the first start leaves nothing half made. */
async function createDirectory(directory: string): Promise<void> {
  const draft = `${directory}.new`
  await rm(draft, { recursive: true, force: true })
  await mkdir(draft, { recursive: true, mode: 0o700 })
  await (await startEngine(draft)).close()
  await rename(draft, directory)
}

async function openDirectory(directory: string): Promise<PGlite> {
  if (!existsSync(directory)) await createDirectory(directory)
  const mend = 'Put a backup in its place with "beckon restore FILE --force".'
  const major = (await readFile(join(directory, 'PG_VERSION'), 'utf8').catch(() => '')).trim()
  if (!major) throw new StartupError(`${directory} holds no database that this user can read. ${mend}`)
  if (major !== EMBEDDED_MAJOR)
    throw new StartupError(
      `${directory} was made by Postgres ${major}, and this Beckon embeds Postgres ${EMBEDDED_MAJOR}. Run "beckon backup" with the Beckon that made it, then "beckon restore FILE --force" with this one.`,
    )
  return startEngine(directory).catch((cause: unknown) => {
    throw new StartupError(`The embedded database in ${directory} does not start, and may be damaged. ${mend}`, {
      cause,
    })
  })
}

/** Opens the embedded Postgres in `directory`, or in memory. The caller holds the data directory's lock. */
export async function openEmbedded(directory: string | undefined): Promise<{ pool: pg.Pool; engine: PGlite }> {
  const engine = await (directory ? openDirectory(directory) : startEngine(undefined))
  await engine.exec("SET TIME ZONE 'UTC'")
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
