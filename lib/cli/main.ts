import { Command } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { EXIT, reportError } from '../server/host/cli-error.ts'
import { COMMANDS } from './commands/index.ts'

// A reader that has seen enough, as `head` does, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? 0 : reportError(error)),
)

const program = new Command('beckon')
  .description(manifest.description)
  .version(manifest.version)
  .configureOutput({ outputError: (text) => reportError(text.replace(/^error: /, '')) })
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT.usage))
for (const addCommand of COMMANDS) addCommand(program)

await program.parseAsync().catch((error: unknown) => process.exit(reportError(error)))
