import type { Command } from 'commander'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { dataDirOption } from '../data-dir-option.ts'
import { printJson } from '../output.ts'

async function init({ email, name, dataDir }: { email: string; name: string; dataDir?: string }): Promise<void> {
  const password = process.env.BECKON_PASSWORD
  if (!password) throw new CliError("Set BECKON_PASSWORD to the first admin's password.", EXIT.usage)
  const { readSettings } = await import('../../server/startup/settings.ts')
  const { withStorage } = await import('../../server/startup/storage.ts')
  const { createFirstAdmin } = await import('../../server/services/people/first-admin.ts')
  const { token } = await withStorage(readSettings({ dataDir }), (ctx) =>
    createFirstAdmin(ctx, { email, name, password }),
  )
  printJson({ token })
}

export function addInit(program: Command): void {
  program
    .command('init')
    .description('Create the first admin without a browser, and print their token as JSON')
    .requiredOption('--email <email>', 'their email address')
    .requiredOption('--name <name>', 'their name')
    .addOption(dataDirOption())
    .addHelpText('after', '\nThe password comes from BECKON_PASSWORD. Run it before "beckon serve".')
    .action(init)
}
