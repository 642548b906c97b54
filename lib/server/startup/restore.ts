import { existsSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import type { Readable } from 'node:stream'
import { closeContext } from '../context.ts'
import { timedName } from '../db/backup/format.ts'
import { type Loaded, loadBackup } from '../db/backup/load.ts'
import { type Backup, openBackup } from '../db/backup/read.ts'
import { type DatabaseLocation, openDatabase } from '../db/database.ts'
import { missingMigrations } from '../db/migrate.ts'
import { renameDurably } from '../host/sync.ts'
import { createLog } from '../log.ts'
import { MIGRATIONS_DIR } from '../package-files.ts'
import { type Ended, finishRestore } from '../services/restore/finish.ts'
import { StartupError } from '../startup-error.ts'
import type { Settings } from './settings.ts'
import { claimLocation, embeddedDirectory, openClaimed } from './storage.ts'

export interface Restored extends Loaded {
  madeAt: string
  ended: Ended
  /** Where the embedded database that it replaced now is. */
  replaced: string | null
}

/** Loads the rows under the backup's own schema, migrates them, and ends the authority in them. */
async function restoreInto(settings: Settings, location: DatabaseLocation, backup: Backup): Promise<Restored> {
  const database = await openDatabase(location, createLog(settings.logLevel))
  const loaded = await loadBackup(database.pool, backup, MIGRATIONS_DIR).finally(() => database.close())
  const ctx = await openClaimed(settings, location, { backUp: false })
  const ended = await finishRestore(ctx).finally(() => closeContext(ctx))
  return { ...loaded, madeAt: backup.header.created_at, ended, replaced: null }
}

/** Built beside the present database, which is only moved aside, and only once the new one is whole. */
async function restoreEmbedded(settings: Settings, backup: Backup, force: boolean): Promise<Restored> {
  const directory = embeddedDirectory(settings.dataDir)
  const replaced = existsSync(directory) ? timedName(`${directory}.replaced`, new Date()) : null
  if (replaced && !force)
    throw new StartupError(
      `${settings.dataDir} already holds a database. Add --force to move it aside, or choose another --data-dir.`,
    )
  const draft = `${directory}.restoring`
  const removeDraft = (): Promise<void> => rm(draft, { recursive: true, force: true })
  await removeDraft()
  try {
    const restored = await restoreInto(settings, { directory: draft }, backup)
    if (replaced) await rename(directory, replaced)
    renameDurably(draft, directory)
    return { ...restored, replaced }
  } finally {
    await removeDraft()
  }
}

export async function restoreBackup(settings: Settings, source: Readable, force: boolean): Promise<Restored> {
  const backup = await openBackup(source)
  // Refuses a newer Beckon's backup before anything is touched.
  await missingMigrations(MIGRATIONS_DIR, backup.header.migrations)
  const { location, lock } = await claimLocation(settings)
  return lock ? restoreEmbedded(settings, backup, force).finally(lock.release) : restoreInto(settings, location, backup)
}
