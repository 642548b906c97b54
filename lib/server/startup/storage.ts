import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Context, closeContext, openContext } from '../context.ts'
import type { DatabaseLocation } from '../db/database.ts'
import { forPeople } from '../host/address.ts'
import { beckonHome } from '../host/home.ts'
import { createLog } from '../log.ts'
import { MIGRATIONS_DIR } from '../package-files.ts'
import { maskStoredSearch } from '../services/requests/search-text.ts'
import { finishRestore } from '../services/restore/finish.ts'
import { StartupError } from '../startup-error.ts'
import { type DirectoryLock, lockDirectory } from './directory-lock.ts'
import { localUrl, type Settings } from './settings.ts'
import { backUpBeforeUpgrade, refuseIfLost } from './upkeep.ts'

export interface Storage {
  ctx: Context
  /** Null on a Postgres server, which any number of processes may share. */
  lock: DirectoryLock | null
  close(): Promise<void>
}

export const embeddedDirectory = (dataDir: string): string => join(dataDir, 'postgres')

/** Where the settings put the database. For the embedded one it takes the lock, which the caller must release. */
export async function claimLocation({
  databaseUrl,
  dataDir,
}: Settings): Promise<{ location: DatabaseLocation; lock: DirectoryLock | null }> {
  if (databaseUrl) return { location: { url: databaseUrl }, lock: null }
  const lock = await lockDirectory(dataDir).catch((error: Error) => {
    throw new StartupError(
      `Cannot use ${dataDir} as the data directory (${error.message}). Check its owner, its permissions and its disk, or choose another with --data-dir.`,
    )
  })
  if (lock) return { location: { directory: embeddedDirectory(dataDir) }, lock }
  throw new StartupError(
    `The data directory ${dataDir} is in use by another Beckon. Stop that one, or choose another with --data-dir.`,
  )
}

/** Opens and migrates a database that this process has claimed. */
export function openClaimed(
  settings: Settings,
  location: DatabaseLocation,
  { backUp }: { backUp: boolean },
): Promise<Context> {
  const log = createLog(settings.logLevel)
  return openContext({
    location,
    migrationsDir: MIGRATIONS_DIR,
    beforeMigrating: async (database) => {
      const file = backUp && (await backUpBeforeUpgrade(database, settings.dataDir, MIGRATIONS_DIR))
      if (file) log.info({ file }, 'Backed up before upgrading the data.')
    },
    log,
    publicUrl: settings.publicUrl ?? forPeople(localUrl(settings)),
    slackApiUrl: settings.slackApiUrl,
    oidc: settings.oidc,
    protectedPaths: [settings.dataDir, beckonHome()],
  })
}

/** Makes the database that the settings name ready to serve. `onFirstStart` comes before the slow making of one. */
export async function openStorage(settings: Settings, onFirstStart?: () => void): Promise<Storage> {
  const { location, lock } = await claimLocation(settings)
  let opened: Context | undefined
  const close = async (): Promise<void> => {
    try {
      if (opened) await closeContext(opened)
    } finally {
      await lock?.release()
    }
  }
  try {
    if ('directory' in location) {
      await refuseIfLost(settings.dataDir, location.directory)
      if (!existsSync(location.directory)) onFirstStart?.()
    }
    opened = await openClaimed(settings, location, { backUp: lock !== null })
    // For a restore that was killed after its rows were in.
    await finishRestore(opened)
    await maskStoredSearch(opened)
    return { ctx: opened, lock, close }
  } catch (error) {
    await close()
    throw error
  }
}

export async function withStorage<T>(settings: Settings, work: (ctx: Context) => Promise<T>): Promise<T> {
  const storage = await openStorage(settings)
  return work(storage.ctx).finally(storage.close)
}
