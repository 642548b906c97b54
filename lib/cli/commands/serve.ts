import type { Command } from 'commander'
import type { SettingFlags } from '../../server/startup/settings.ts'
import { dataDirOption } from '../data-dir-option.ts'
import { stopOnSignal } from '../stop-signal.ts'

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

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('Migrate the database, and serve the dashboard, the API and MCP')
    .option('--port <port>', 'the port to listen on; 0 takes a free one (default: 4680)')
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .addOption(dataDirOption())
    .action(serve)
}
