import { type Command, Option } from 'commander'
import type { SettingFlags } from '../../server/startup/settings.ts'
import { stopOnSignal } from '../stop-signal.ts'

const host = (): Promise<typeof import('../host.ts')> => import('../host.ts')

const dataDirOption = (): Option =>
  new Option(
    '--data-dir <dir>',
    'where the embedded database lives, unless DATABASE_URL is set (default: ~/.beckon/data)',
  )

async function serve(flags: SettingFlags): Promise<void> {
  const { readSettings } = await import('../../server/startup/settings.ts')
  const settings = readSettings(flags)
  const { startServer } = await import('../../server/startup/start.ts')
  const { createSetupLink } = await import('../../server/services/people/first-admin.ts')
  const { url, ctx, close } = await startServer(settings, () =>
    console.log(`Making a new database in ${settings.dataDir}. This takes some seconds, once.`),
  )
  stopOnSignal(close)
  const link = await createSetupLink(ctx)
  const lines = [`Beckon is listening on ${url}`]
  if (ctx.publicUrl !== url) lines.push(`People and agents reach it at ${ctx.publicUrl}`)
  if (link) lines.push(`Create the first admin with this one-time link: ${link}`)
  console.log(lines.join('\n'))
}

/** What runs on the machine that hosts Beckon. */
export function addHostCommands(program: Command): void {
  program
    .command('serve')
    .description('Migrate the database, and serve the dashboard, the API and MCP')
    .option('--port <port>', 'the port to listen on; 0 takes a free one (default: 4680)')
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .addOption(dataDirOption())
    .action(serve)

  program
    .command('demo')
    .description('Serve throw-away data, with scripted agents that ask and go on with your answers')
    .option('--port <port>', 'the port to listen on; 0 takes a free one', '4681')
    .action(async (flags) => (await import('../demo/demo.ts')).demo(flags))

  program
    .command('init')
    .description('Create the first admin without a browser, and print their token as JSON')
    .requiredOption('--email <email>', 'their email address')
    .requiredOption('--name <name>', 'their name')
    .addOption(dataDirOption())
    .addHelpText('after', '\nThe password comes from BECKON_PASSWORD. Run it before "beckon serve".')
    .action(async (flags) => (await host()).init(flags))

  program
    .command('backup')
    .description('Write a consistent backup, whether or not Beckon is running')
    .argument('[file]', 'a file, a folder to put a dated file in, or - for standard output', '.')
    .addOption(dataDirOption())
    .option('--force', 'replace the file if it exists')
    .option('--json', 'print the result as JSON')
    .action(async (file, flags) => (await host()).backup(file, flags))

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
    .action(async (file, flags) => (await host()).restore(file, flags))

  program
    .command('confirm')
    .description('After a restore, list or confirm the people, agents, tokens and channels in it; run it on the host')
    .argument('[names...]', 'ids, or people’s email addresses; without any, it only lists')
    .option('--all', 'confirm everything, when you know that nothing was revoked since the backup')
    .addOption(dataDirOption())
    .option('--json', 'print the result as JSON')
    .action(async (names, flags) => (await host()).confirm(names, flags))

  program
    .command('reset-password')
    .description('Make a link with which a person sets a new password; run it on the machine that hosts Beckon')
    .requiredOption('--email <email>', 'their email address')
    .addOption(dataDirOption())
    .option('--json', 'print the link as JSON')
    .action(async (flags) => (await host()).resetPassword(flags))

  program
    .command('reset-passkeys')
    .description('Remove a person’s passkeys, and make a code with which they add a new one; run it on the host')
    .requiredOption('--email <email>', 'their email address')
    .addOption(dataDirOption())
    .option('--json', 'print the code as JSON')
    .action(async (flags) => (await host()).resetPasskeys(flags))
}
