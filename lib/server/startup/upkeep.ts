import { existsSync } from 'node:fs'
import { mkdir, readdir, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { MINUTE_MS } from '../../contract/common.ts'
import type { Context } from '../context.ts'
import { dumpDatabase } from '../db/backup/dump.ts'
import { BACKUP_SUFFIX, timedName } from '../db/backup/format.ts'
import { PARTIAL_SUFFIX, saveBackup } from '../db/backup/save.ts'
import type { Database } from '../db/database.ts'
import { appliedMigrations, missingMigrations } from '../db/migrate.ts'
import { syncFolder } from '../host/sync.ts'
import { StartupError } from '../startup-error.ts'
import type { Job } from './scheduler.ts'
import type { Settings } from './settings.ts'

// What a Postgres server and its operator would do for themselves, and the embedded database does not.

type BackupKind = 'timed' | 'before-upgrade'

const UPGRADE_BACKUPS_KEPT = 3

const backupFolder = (dataDir: string): string => join(dataDir, 'backups')

/** Oldest first. */
async function listBackups(dataDir: string, kind: BackupKind, suffix: string = BACKUP_SUFFIX): Promise<string[]> {
  const folder = backupFolder(dataDir)
  await mkdir(folder, { recursive: true, mode: 0o700 })
  const names = (await readdir(folder)).filter((name) => name.startsWith(`${kind}-`) && name.endsWith(suffix))
  return names.sort().map((name) => join(folder, name))
}

/** Old backups go only once a new one is safe. */
async function addBackup(
  database: Database,
  dataDir: string,
  kind: BackupKind,
  kept: number,
  at: Date,
): Promise<string> {
  for (const leftover of await listBackups(dataDir, kind, PARTIAL_SUFFIX)) await rm(leftover)
  const path = join(backupFolder(dataDir), timedName(kind, at) + BACKUP_SUFFIX)
  await saveBackup(dumpDatabase(database, at), path)
  // The folder of backups may be new too.
  syncFolder(dataDir)
  const older = (await listBackups(dataDir, kind)).filter((other) => other !== path)
  for (const old of older.reverse().slice(kept - 1)) await rm(old)
  return path
}

export async function lastTimedBackupAt(dataDir: string): Promise<Date | null> {
  const newest = (await listBackups(dataDir, 'timed')).at(-1)
  return newest ? (await stat(newest)).mtime : null
}

/** Starting empty in place of a lost database would open the set-up of a first admin again. */
export async function refuseIfLost(dataDir: string, directory: string): Promise<void> {
  if (existsSync(directory) || !existsSync(backupFolder(dataDir))) return
  const newest = (await listBackups(dataDir, 'timed')).at(-1) ?? (await listBackups(dataDir, 'before-upgrade')).at(-1)
  if (newest)
    throw new StartupError(
      `The database ${directory} is missing, but its backups are there. Run "beckon restore ${newest}", or move ${backupFolder(dataDir)} away to start afresh.`,
    )
}

/** Returns the backup's path, or null when there is no data or nothing to migrate. */
export async function backUpBeforeUpgrade(
  database: Database,
  dataDir: string,
  migrationsDir: string,
): Promise<string | null> {
  const applied = await appliedMigrations(database.pool)
  if (applied.length === 0 || (await missingMigrations(migrationsDir, applied)).length === 0) return null
  return addBackup(database, dataDir, 'before-upgrade', UPGRADE_BACKUPS_KEPT, new Date()).catch((error: Error) => {
    throw new StartupError(
      `Cannot back up to ${backupFolder(dataDir)}, so the data was not upgraded: ${error.message}.`,
    )
  })
}

type BackupSettings = Pick<Settings, 'dataDir' | 'backupEveryMinutes' | 'backupsKept'>

/** Judged by the newest file, so that a Beckon that is often restarted is still backed up. */
async function backUpIfDue(
  ctx: Context,
  { dataDir, backupEveryMinutes, backupsKept }: BackupSettings,
): Promise<Date | null> {
  const [last, everyMs] = [await lastTimedBackupAt(dataDir), backupEveryMinutes * MINUTE_MS]
  if (last && Math.abs(ctx.now().getTime() - last.getTime()) < everyMs) return new Date(last.getTime() + everyMs)
  // Backups of an empty Beckon must not push out those of the data that it has lost.
  if ((await ctx.db.person.count()) === 0) return null
  ctx.log.info({ file: await addBackup(ctx.database, dataDir, 'timed', backupsKept, ctx.now()) }, 'Backed up.')
  return new Date(ctx.now().getTime() + everyMs)
}

/** Autovacuum's own thresholds. One table at a time, since each holds up requests while it runs. */
async function vacuum({ database: { pool } }: Context): Promise<void> {
  const { rows } = await pool.query<{ name: string }>(`
    SELECT relid::regclass::text AS name FROM pg_stat_user_tables JOIN pg_class ON oid = relid
    WHERE n_dead_tup > 50 + 0.2 * reltuples OR n_mod_since_analyze > 50 + 0.1 * reltuples`)
  for (const { name } of rows) await pool.query(`VACUUM (ANALYZE) ${name}`)
  // Bounds the log that a start after a crash must replay.
  await pool.query('CHECKPOINT')
}

export function upkeepJobs(settings: BackupSettings): Job[] {
  const backup: Job = {
    name: 'backup',
    pauseMs: MINUTE_MS,
    wakesOn: ['person'],
    run: (ctx) => backUpIfDue(ctx, settings),
  }
  return [
    { name: 'vacuum', pauseMs: MINUTE_MS, wakesOn: ['audit'], run: vacuum },
    ...(settings.backupEveryMinutes > 0 ? [backup] : []),
  ]
}
