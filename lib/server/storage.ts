import { join } from 'node:path'
import { type Context, closeContext, openContext } from '../platform/context.ts'
import { type DirectoryLock, lockDirectory } from '../platform/directory-lock.ts'
import { beckonHome } from '../platform/home.ts'
import { createLog } from '../platform/log.ts'
import { MIGRATIONS_DIR } from '../platform/package-files.ts'
import { StartupError } from '../platform/startup-error.ts'
import { localUrl, type Settings } from './settings.ts'

export interface Storage {
  ctx: Context
  /** Null on a Postgres server, which any number of processes may share. */
  lock: DirectoryLock | null
  close(): Promise<void>
}

export const embeddedDirectory = (dataDir: string): string => join(dataDir, 'postgres')

export async function lockDataDir(dataDir: string): Promise<DirectoryLock> {
  const lock = await lockDirectory(dataDir).catch((error: Error) => {
    throw new StartupError(
      `Cannot use ${dataDir} as the data directory (${error.message}). Choose another with --data-dir.`,
    )
  })
  if (lock) return lock
  throw new StartupError(
    `The data directory ${dataDir} is in use by another Beckon. Stop that one, or choose another with --data-dir.`,
  )
}

/** Opens and migrates the database that the settings name. */
export async function openStorage(settings: Settings): Promise<Storage> {
  const { databaseUrl, dataDir } = settings
  const lock = databaseUrl ? null : await lockDataDir(dataDir)
  try {
    const ctx = await openContext({
      location: databaseUrl ? { url: databaseUrl } : { directory: embeddedDirectory(dataDir) },
      migrationsDir: MIGRATIONS_DIR,
      log: createLog(settings.logLevel),
      publicUrl: settings.publicUrl ?? localUrl(settings),
      protectedPaths: [dataDir, beckonHome()],
    })
    return { ctx, lock, close: () => closeContext(ctx).finally(() => lock?.release()) }
  } catch (error) {
    await lock?.release()
    throw error
  }
}

export async function withStorage<T>(settings: Settings, work: (ctx: Context) => Promise<T>): Promise<T> {
  const storage = await openStorage(settings)
  return work(storage.ctx).finally(storage.close)
}
