import { existsSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Command } from 'commander'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { dataDirOption } from '../data-dir-option.ts'
import { printJson } from '../output.ts'

interface Flags {
  dataDir?: string
  force?: boolean
  json?: boolean
}

async function choosePath(target: string, force: boolean): Promise<string> {
  const { BACKUP_SUFFIX, timedName } = await import('../../server/db/backup/format.ts')
  const isFolder = /[\\/]$/.test(target) || statSync(target, { throwIfNoEntry: false })?.isDirectory()
  const path = resolve(isFolder ? join(target, timedName('beckon', new Date()) + BACKUP_SUFFIX) : target)
  if (!existsSync(dirname(path))) throw new CliError(`There is no folder ${dirname(path)}. Create it first.`)
  if (!existsSync(path)) return path
  if (!statSync(path).isFile()) throw new CliError(`${path} is not a file. For standard output, give "-".`)
  if (!force) throw new CliError(`${path} exists. Choose another name, or add --force to replace it.`)
  return path
}

async function backup(target: string, { dataDir, force = false, json }: Flags): Promise<void> {
  if (target === '-' && process.stdout.isTTY)
    throw new CliError('A backup is binary. Send it to a file or a pipe.', EXIT.usage)
  const { readSettings } = await import('../../server/startup/settings.ts')
  const { withBackup } = await import('../../server/startup/operator.ts')
  const { saveBackup } = await import('../../server/db/backup/save.ts')
  const settings = readSettings({ dataDir })
  if (target === '-') return withBackup(settings, (bytes) => pipeline(bytes, process.stdout))
  const file = await choosePath(target, force)
  const bytes = await withBackup(settings, (source) =>
    saveBackup(source, file).catch((error: Error) => {
      throw new CliError(`The backup did not finish, and ${file} was not written: ${error.message}.`)
    }),
  )
  if (json) printJson({ file, bytes })
  else console.log(`Backed up to ${file} (${Math.ceil(bytes / 1024)} KiB). It holds the signing keys: keep it private.`)
}

export function addBackup(program: Command): void {
  program
    .command('backup')
    .description('Write a consistent backup, whether or not Beckon is running')
    .argument('[file]', 'a file, a folder to put a dated file in, or - for standard output', '.')
    .addOption(dataDirOption())
    .option('--force', 'replace the file if it exists')
    .option('--json', 'print the result as JSON')
    .action(backup)
}
