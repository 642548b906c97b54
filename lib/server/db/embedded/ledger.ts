import { createHash } from 'node:crypto'
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { renameDurably, syncFile, syncFolder } from '../../host/sync.ts'

// Postgres takes a table to be as long as its file, so one that was cut short just has fewer rows. The ledger holds a
// size that each file is sure to have, however the last run ended: it goes up only after a sync, and comes down
// before the file does. Whatever lies beyond that size is in the log, which the next start replays.

const LEDGER = 'beckon-sizes.json'
const CONTROL = 'global/pg_control'
const TABLES = 'base/5'
/** Tables, indexes, the record of commits, and the log. Postgres rebuilds or does without the rest. */
const VITAL = /^((base\/5|global)\/\d+(\.\d+)?|pg_xact\/\w+|pg_wal\/[0-9A-F]{24})$/

export class Ledger {
  /** By path within the directory. Empty when there is no ledger, or another program has opened the database since. */
  readonly sizes: Map<string, number>
  /** Whether changes are being saved. Only `begin` turns it on. */
  kept: boolean
  readonly #directory: string

  constructor(directory: string) {
    this.#directory = directory
    this.sizes = this.#read()
    this.kept = this.sizes.size > 0
  }

  /** Starts to keep it, for a directory that is whole and whose `files` are all on the disk. */
  begin(files: string[]): void {
    for (const file of files) this.synced(file)
    this.kept = true
    this.#save()
  }

  synced(file: string): void {
    const isLog = file.startsWith('pg_wal/')
    if (isLog && this.sizes.has(file)) return
    const vital = VITAL.test(file)
    if (vital) this.sizes.set(file, statSync(join(this.#directory, file)).size)
    // The control file is synced at each checkpoint, after which the log no longer covers what came before.
    if (file === CONTROL || (vital && isLog)) this.#save()
  }

  /** Call it before a file is cut to `size`, or, without one, before it loses its name. */
  willShrink(file: string, size?: number): void {
    if ((this.sizes.get(file) ?? -1) <= (size ?? -1)) return
    if (size) this.sizes.set(file, size)
    else this.sizes.delete(file)
    this.#save()
  }

  /** Ties the ledger to the last run. Any other program that opens the database changes this. */
  #control(): string {
    return createHash('sha256')
      .update(readFileSync(join(this.#directory, CONTROL)))
      .digest('hex')
  }

  #read(): Map<string, number> {
    try {
      const { control, sizes } = JSON.parse(readFileSync(join(this.#directory, LEDGER), 'utf8'))
      return new Map(control === this.#control() ? sizes : [])
    } catch {
      return new Map()
    }
  }

  #save(): void {
    if (!this.kept) return
    const path = join(this.#directory, LEDGER)
    const draft = `${path}.new`
    try {
      // Postgres syncs a new table's file, but not its name.
      for (const folder of [TABLES, 'pg_wal']) syncFolder(join(this.#directory, folder))
      writeFileSync(draft, JSON.stringify({ control: this.#control(), sizes: [...this.sizes] }), { mode: 0o600 })
      syncFile(draft)
      renameDurably(draft, path)
    } catch {
      // As on a full disk. A ledger that is out of date could refuse a sound database; none only costs a longer check.
      for (const stale of [path, draft]) rmSync(stale, { force: true })
      syncFolder(this.#directory)
    }
  }
}
