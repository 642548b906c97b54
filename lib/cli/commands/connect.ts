import { Argument, type Command, InvalidArgumentError } from 'commander'
import { RUNNER_NAMES, type RunnerName } from '../../runner/agents/names.ts'
import type { ConnectOptions } from '../connect/connect.ts'

const DEFAULT_WAIT_SECONDS = 540

function seconds(text: string): number {
  if (/^\d{1,5}$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give whole seconds, from 0 to 99999.')
}

export function addConnect(program: Command): void {
  program
    .command('connect')
    .description("Put Beckon between a coding agent and its tools, in this folder's settings")
    .addArgument(new Argument('<runner>').choices(RUNNER_NAMES))
    .option('-y, --yes', 'make the 30-day starter grant without asking')
    .option('--no-grant', 'do not offer the starter grant')
    .option('--wait <seconds>', 'how long a call waits for a person', seconds, DEFAULT_WAIT_SECONDS)
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--remove', "take the hooks and the MCP server out again, and revoke the agent's key")
    .option('--json', 'print JSON')
    .action(async (runner: RunnerName, options: ConnectOptions) =>
      (await import('../connect/connect.ts')).connect(runner, options),
    )
}
