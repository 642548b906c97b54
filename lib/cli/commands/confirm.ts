import type { Command } from 'commander'
import type { Unconfirmed } from '../../contract/restore.ts'
import { revealHidden } from '../../core/wording/reveal.ts'
import { dataDirOption } from '../data-dir-option.ts'
import { printJson } from '../output.ts'

const list = (items: Unconfirmed[]): string =>
  items.map(({ id, kind, name, detail }) => revealHidden(`  ${id}  ${kind.padEnd(7)}  ${name} (${detail})`)).join('\n')

async function confirm(names: string[], flags: { all?: boolean; dataDir?: string; json?: boolean }): Promise<void> {
  const { readSettings } = await import('../../server/startup/settings.ts')
  const { confirmFor } = await import('../../server/startup/operator.ts')
  const { confirmed, left } = await confirmFor(readSettings({ dataDir: flags.dataDir }), flags.all ? ['*'] : names)
  if (flags.json) return printJson({ confirmed, left })
  if (confirmed.length > 0) console.log(`Confirmed:\n${list(confirmed)}`)
  if (left.length === 0) return console.log('Nothing waits to be confirmed.')
  console.log(`Stopped until confirmed:\n${list(left)}`)
  console.log('Name them by id or email, or give --all. A confirmed admin can do the rest on the People page.')
}

export function addConfirm(program: Command): void {
  program
    .command('confirm')
    .description('After a restore, list or confirm the people, agents, tokens and channels in it; run it on the host')
    .argument('[names...]', 'ids, or people’s email addresses; without any, it only lists')
    .option('--all', 'confirm everything, when you know that nothing was revoked since the backup')
    .addOption(dataDirOption())
    .option('--json', 'print the result as JSON')
    .action(confirm)
}
