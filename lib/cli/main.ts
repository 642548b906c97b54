import { Command } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { EXIT, reportError } from '../server/host/cli-error.ts'
import { addAgentCommands } from './commands/agent.ts'
import { addAudit } from './commands/audit.ts'
import { addGrants } from './commands/grants.ts'
import { addHostCommands } from './commands/host.ts'
import { addInbox } from './commands/inbox.ts'
import { addLocalCommands } from './commands/local.ts'
import { addLogin } from './commands/login.ts'
import { addPolicy } from './commands/policy.ts'
import { addProof } from './commands/proof.ts'
import { addRunnerCommands } from './commands/runner.ts'
import { addSkill } from './commands/skill.ts'
import { addVerify } from './commands/verify.ts'

// A reader that has seen enough, as `head` does, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? 0 : reportError(error)),
)

const program = new Command('beckon')
  .description(manifest.description)
  .version(manifest.version)
  .configureOutput({ outputError: (text) => reportError(text.replace(/^error: /, '')) })
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT.usage))

// In the order of the help. Each command imports its heavy parts only when it runs.
addLocalCommands(program)
addRunnerCommands(program)
addInbox(program)
addAgentCommands(program)
addSkill(program)
addGrants(program)
addPolicy(program)
addAudit(program)
addProof(program)
addVerify(program)
addLogin(program)
addHostCommands(program)

await program.parseAsync().catch((error: unknown) => process.exit(reportError(error)))
