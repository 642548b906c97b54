import { createReadStream, existsSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Unconfirmed } from '../contract/restore.ts'
import { revealHidden } from '../core/wording/reveal.ts'
import { BACKUP_SUFFIX, timedName } from '../server/db/backup/format.ts'
import { saveBackup } from '../server/db/backup/save.ts'
import { CliError, EXIT } from '../server/host/cli-error.ts'
import { createFirstAdmin } from '../server/services/people/first-admin.ts'
import { confirmFor, resetLinkFor, resetPasskeysFor, withBackup } from '../server/startup/operator.ts'
import { type Restored, restoreBackup } from '../server/startup/restore.ts'
import { readSettings } from '../server/startup/settings.ts'
import { withStorage } from '../server/startup/storage.ts'
import { printJson } from './output.ts'

// The commands that open the database itself, and so run on the machine that hosts Beckon.

interface Flags {
  dataDir?: string
  force?: boolean
  json?: boolean
}

export async function init({ email, name, dataDir }: Flags & { email: string; name: string }): Promise<void> {
  const password = process.env.BECKON_PASSWORD
  if (!password) throw new CliError("Set BECKON_PASSWORD to the first admin's password.", EXIT.usage)
  const { token } = await withStorage(readSettings({ dataDir }), (ctx) =>
    createFirstAdmin(ctx, { email, name, password }),
  )
  printJson({ token })
}

function choosePath(target: string, force: boolean): string {
  const isFolder = /[\\/]$/.test(target) || statSync(target, { throwIfNoEntry: false })?.isDirectory()
  const path = resolve(isFolder ? join(target, timedName('beckon', new Date()) + BACKUP_SUFFIX) : target)
  if (!existsSync(dirname(path))) throw new CliError(`There is no folder ${dirname(path)}. Create it first.`)
  if (!existsSync(path)) return path
  if (!statSync(path).isFile()) throw new CliError(`${path} is not a file. For standard output, give "-".`)
  if (!force) throw new CliError(`${path} exists. Choose another name, or add --force to replace it.`)
  return path
}

export async function backup(target: string, { dataDir, force = false, json }: Flags): Promise<void> {
  if (target === '-' && process.stdout.isTTY)
    throw new CliError('A backup is binary. Send it to a file or a pipe.', EXIT.usage)
  const settings = readSettings({ dataDir })
  if (target === '-') return withBackup(settings, (bytes) => pipeline(bytes, process.stdout))
  const file = choosePath(target, force)
  const bytes = await withBackup(settings, (source) =>
    saveBackup(source, file).catch((error: Error) => {
      throw new CliError(`The backup did not finish, and ${file} was not written: ${error.message}.`)
    }),
  )
  if (json) printJson({ file, bytes })
  else console.log(`Backed up to ${file} (${Math.ceil(bytes / 1024)} KiB). It holds the signing keys: keep it private.`)
}

function describeRestore({ rows, madeAt, ended, replaced, skippedTables }: Restored): string {
  return [
    `Restored ${rows} rows from the backup of ${madeAt}.`,
    `Ended all grants (${ended.grants}) and pending authority requests (${ended.requests}), since they may have been spent or revoked after the backup. Agents will ask again.`,
    'Everyone is signed out, and open invitation and reset links are withdrawn.',
    `People, agents, tokens and channels (${ended.unconfirmed}) are stopped until they are confirmed, since they may have been revoked too. With the same data directory or database, run one of:`,
    '  beckon confirm ADMIN_EMAIL                  that admin signs in, and confirms the rest on the People page',
    '  beckon reset-password --email ADMIN_EMAIL   the same, if their password has changed since the backup',
    '  beckon confirm --all                        if nothing was revoked since, as when you move a database',
    'Roles, authority, rules and levels are as they were then: tighten again whatever you had since.',
    skippedTables.length > 0 && `Left out tables that are not Beckon's: ${skippedTables.join(', ')}.`,
    replaced && `The database that was here is now ${replaced}. Delete it when you no longer need it.`,
  ]
    .filter(Boolean)
    .join('\n')
}

export async function restore(file: string, { dataDir, force = false, json }: Flags): Promise<void> {
  const settings = readSettings({ dataDir })
  const restored = await restoreBackup(settings, file === '-' ? process.stdin : createReadStream(file), force)
  const { rows, madeAt, ended, replaced, skippedTables } = restored
  if (json) printJson({ rows, made_at: madeAt, ended, replaced, skipped_tables: skippedTables })
  else console.log(revealHidden(describeRestore(restored)))
}

const list = (items: Unconfirmed[]): string =>
  items.map(({ id, kind, name, detail }) => revealHidden(`  ${id}  ${kind.padEnd(7)}  ${name} (${detail})`)).join('\n')

export async function confirm(names: string[], flags: Flags & { all?: boolean }): Promise<void> {
  const { confirmed, left } = await confirmFor(readSettings({ dataDir: flags.dataDir }), flags.all ? ['*'] : names)
  if (flags.json) return printJson({ confirmed, left })
  if (confirmed.length > 0) console.log(`Confirmed:\n${list(confirmed)}`)
  if (left.length === 0) return console.log('Nothing waits to be confirmed.')
  console.log(`Stopped until confirmed:\n${list(left)}`)
  console.log('Name them by id or email, or give --all. A confirmed admin can do the rest on the People page.')
}

export async function resetPassword({ email, dataDir, json }: Flags & { email: string }): Promise<void> {
  const url = await resetLinkFor(readSettings({ dataDir }), email)
  if (json) printJson({ url })
  else console.log(`Give them this one-time link, where they choose a new password: ${url}`)
}

export async function resetPasskeys({ email, dataDir, json }: Flags & { email: string }): Promise<void> {
  const made = await resetPasskeysFor(readSettings({ dataDir }), email)
  if (json) printJson(made)
  else
    console.log(
      `Their passkeys are removed. Within a day, they can add one under Settings → Account with this code: ${made.code}`,
    )
}
