import { RUNNER_NAMES, type RunnerName } from '../../runner/agents/names.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { printJson, printLines } from '../output.ts'
import { type InstallOptions, install } from './install.ts'
import { type RemoveOptions, remove } from './remove.ts'
import type { Report } from './report.ts'

type Options = InstallOptions & RemoveOptions & { remove?: boolean; json?: boolean }

function act(runner: RunnerName | undefined, options: Options): Promise<Report> {
  if (options.all && !options.remove)
    throw new CliError('--all goes with --remove. For every folder, give --global.', EXIT.usage)
  if (options.missing && (!options.remove || options.all || options.global))
    throw new CliError('--missing goes with --remove, and with neither --all nor --global.', EXIT.usage)
  if (runner) return options.remove ? remove([runner], options) : install(runner, options)
  if (options.all || options.missing) return remove(RUNNER_NAMES, options)
  throw new CliError(`Name the runner: ${RUNNER_NAMES.join(', ')}.`, EXIT.usage)
}

export async function connect(runner: RunnerName | undefined, options: Options): Promise<void> {
  const { data, lines } = await act(runner, options)
  if (options.json) printJson(data)
  else printLines(lines)
}
