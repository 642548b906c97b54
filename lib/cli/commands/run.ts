import { type Command, Option } from 'commander'
import { riskSchema } from '../../contract/common.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { repeated } from '../flag-values.ts'
import { WAIT_EXIT, withWaitFlags } from '../waiting/flags.ts'
import type { RunFlags } from '../waiting/run.ts'

const HELP = `
It needs an agent's key in BECKON_KEY. No shell reads the arguments; for a pipeline, run: sh -c '…'
It exits as the command does. Otherwise: ${WAIT_EXIT.denied} denied, ${WAIT_EXIT.expired} expired, ${WAIT_EXIT.cancelled} withdrawn, ${WAIT_EXIT.undecided} Beckon failed or is unreachable,
${WAIT_EXIT.unrunnable} the program cannot be run, ${WAIT_EXIT.missing} there is no such program.

  beckon run --timeout 30m -- git push origin main`

export function addRun(program: Command): void {
  withWaitFlags(program.command('run'))
    .description('Run a command only once the gate allows it')
    .usage('[options] -- COMMAND...')
    .argument('<command...>', 'the program and its arguments')
    .option('--scope <scope>', 'a scope that it needs beyond those that Beckon finds; can be repeated', repeated)
    .addOption(new Option('--risk <risk>', 'raise its risk, which can never be lowered').choices(riskSchema.options))
    .addHelpText('after', HELP)
    .action(async (words: string[], flags: RunFlags) => {
      // Otherwise one of the command's own words was taken for an option of this one, or dropped.
      const isWhole = process.argv.slice(-words.length).every((word, index) => word === words[index])
      if (!isWhole || !words[0])
        throw new CliError('Put the whole command after "--", as in: beckon run -- git push', EXIT.usage)
      const { run } = await import('../waiting/run.ts')
      process.exitCode = await run(words, flags)
    })
}
