import { existsSync } from 'node:fs'
import { mkdir, readFile, rm } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import type { PGlite } from '@electric-sql/pglite'
import { renameDurably, syncFile, syncFolder } from '../../host/sync.ts'
import { EMPTY_DATABASE } from '../../package-files.ts'
import { StartupError } from '../../startup-error.ts'
import { CROSS_CHECK, checkFiles, damaged, listTree } from './damage.ts'
import { Ledger } from './ledger.ts'

/** One run of the embedded Postgres. */
export interface Backend {
  pglite: PGlite
  /** The last error that Postgres printed. */
  lastError(): string | undefined
  /** In place of `pglite.close`, once it has died. */
  abandon(): void
}

/** V8's second, optimising compiler would spend seconds on Postgres and keep 100 MB, for little gain in speed. */
const FIRST_COMPILER_ONLY = ['--no-wasm-tier-up', '--no-wasm-dynamic-tiering']
/** All of it is resident from the start, and the system caches the same pages. */
const BUFFERS = 'shared_buffers=16MB'
/** PGlite turns fsync off with -F, and answers fdatasync, the default for the log, without doing anything. */
const durable = (params: string[]): string[] => [
  ...params.filter((each) => each !== '-F'),
  '-c',
  'wal_sync_method=fsync',
]

/** Syncs what was written with no sync: a new directory, or one with no ledger. */
function syncAndBeginLedger(directory: string, ledger: Ledger): void {
  const tree = listTree(directory)
  for (const [name, stats] of tree) (stats.isDirectory() ? syncFolder : syncFile)(join(directory, name))
  ledger.begin([...tree.keys()])
}

/** Starts Postgres on `directory`, which must be new or undamaged. `onFull` is called at each write that finds no room. */
export async function startBackend(directory: string, onFull: () => void, isNew = false): Promise<Backend> {
  for (const flag of FIRST_COMPILER_ONLY) setFlagsFromString(flag)
  const [{ PGlite }, { pg_trgm }, { amcheck }, { HostFiles, isOutOfRoom }] = await Promise.all([
    import('@electric-sql/pglite'),
    import('@electric-sql/pglite/contrib/pg_trgm'),
    import('@electric-sql/pglite/contrib/amcheck'),
    import('./host-files.ts'),
  ])
  const ledger = new Ledger(directory)
  if (!isNew) checkFiles(directory, ledger)
  let full = false
  let lastError: string | undefined
  const fs = new HostFiles(directory, ledger, () => {
    full = true
    onFull()
  })
  const onStderr = (line: string): boolean => {
    lastError = /\b(?:ERROR|FATAL|PANIC): +(.+)/.exec(line)?.[1] ?? lastError
    return false
  }
  try {
    const startParams = [...durable(PGlite.defaultStartParams), '-c', BUFFERS]
    const loadDataDir = isNew ? new File([await readFile(EMPTY_DATABASE)], basename(EMPTY_DATABASE)) : undefined
    const pglite = await PGlite.create({ fs, startParams, loadDataDir, onStderr, extensions: { pg_trgm, amcheck } })
    if (!ledger.kept && !isNew) await pglite.exec(CROSS_CHECK)
    if (!ledger.kept) syncAndBeginLedger(directory, ledger)
    await pglite.exec("SET TIME ZONE 'UTC'")
    return { pglite, lastError: () => lastError, abandon: () => fs.abandon() }
  } catch (error) {
    fs.abandon()
    if (full || isOutOfRoom(error))
      throw new StartupError(`The disk that holds ${directory} is full. Make room on it, and start again.`)
    throw isNew ? error : damaged(directory, lastError ?? Object(error).message)
  }
}

/** Made beside its place and then moved in, so that a crash at the first start leaves nothing half made. */
export async function createIfMissing(directory: string): Promise<void> {
  if (existsSync(directory)) return
  const draft = `${directory}.new`
  const removeDraft = (): Promise<void> => rm(draft, { recursive: true, force: true })
  await removeDraft()
  await mkdir(draft, { recursive: true, mode: 0o700 })
  try {
    await (await startBackend(draft, () => {}, true)).pglite.close()
    renameDurably(draft, directory)
    // The data directory is as new as the database in it.
    syncFolder(dirname(dirname(directory)))
  } finally {
    await removeDraft()
  }
}
