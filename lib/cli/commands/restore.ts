import { createReadStream } from 'node:fs'
import type { Command } from 'commander'
import { revealHidden } from '../../core/wording/reveal.ts'
import type { Restored } from '../../server/startup/restore.ts'
import { dataDirOption } from '../data-dir-option.ts'
import { printJson } from '../output.ts'

function describe({ rows, madeAt, ended, replaced, skippedTables }: Restored): string {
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

async function restore(file: string, flags: { dataDir?: string; force?: boolean; json?: boolean }): Promise<void> {
  const { readSettings } = await import('../../server/startup/settings.ts')
  const { restoreBackup } = await import('../../server/startup/restore.ts')
  const settings = readSettings({ dataDir: flags.dataDir })
  const restored = await restoreBackup(
    settings,
    file === '-' ? process.stdin : createReadStream(file),
    flags.force ?? false,
  )
  const { rows, madeAt, ended, replaced, skippedTables } = restored
  if (flags.json) printJson({ rows, made_at: madeAt, ended, replaced, skipped_tables: skippedTables })
  else console.log(revealHidden(describe(restored)))
}

export function addRestore(program: Command): void {
  program
    .command('restore')
    .description('Restore a backup, which ends its grants and stops all access in it until that is confirmed')
    .argument('<file>', 'a backup, or - for standard input')
    .addOption(dataDirOption())
    .option('--force', 'move aside the embedded database that the data directory already holds')
    .option('--json', 'print the result as JSON')
    .addHelpText(
      'after',
      '\nStop Beckon first. With DATABASE_URL, the database must be one that Beckon has never used.',
    )
    .action(restore)
}
