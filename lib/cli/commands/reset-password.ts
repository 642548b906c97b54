import type { Command } from 'commander'
import { dataDirOption } from '../data-dir-option.ts'
import { printJson } from '../output.ts'

type Flags = { email: string; dataDir?: string; json?: boolean }

async function resetPassword({ email, dataDir, json }: Flags): Promise<void> {
  const { readSettings } = await import('../../server/startup/settings.ts')
  const { resetLinkFor } = await import('../../server/startup/operator.ts')
  const url = await resetLinkFor(readSettings({ dataDir }), email)
  if (json) printJson({ url })
  else console.log(`Give them this one-time link, where they choose a new password: ${url}`)
}

export function addResetPassword(program: Command): void {
  program
    .command('reset-password')
    .description('Make a link with which a person sets a new password; run it on the machine that hosts Beckon')
    .requiredOption('--email <email>', 'their email address')
    .addOption(dataDirOption())
    .option('--json', 'print the link as JSON')
    .action(resetPassword)
}
