import { type Command, Option } from 'commander'
import { createCaller } from '../../client/transport.ts'
import { riskSchema } from '../../contract/common.ts'
import { type ContextQuery, DEFAULT_SKELETON, readContext, SKELETONS } from '../../contract/context.ts'
import { agentConnection } from '../../runner/connection.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { repeated, toJson } from '../flag-values.ts'
import { printJson } from '../output.ts'
import type { AskFlags } from '../waiting/ask.ts'
import { WAIT_EXIT, withWaitFlags } from '../waiting/flags.ts'
import type { RunFlags } from '../waiting/run.ts'

const ASK_HELP = `
It acts as the agent in BECKON_KEY, else as the one connected in this folder.
An answer is never permission: for that, use --scope or "beckon run".
Exit codes: 0 answered or approved, ${WAIT_EXIT.denied} denied, ${WAIT_EXIT.expired} expired, ${WAIT_EXIT.cancelled} withdrawn.

  region=$(beckon ask "Which region should staging use?" --option eu --option us)`

const RUN_HELP = `
It acts as the agent in BECKON_KEY, else as the one connected in this folder.
No shell reads the arguments; for a pipeline, run: sh -c '…'
Where Beckon's sandbox can start, the command runs in it. For one that needs your own rights, add --scope sandbox.leave.
It exits as the command does. Otherwise: ${WAIT_EXIT.denied} denied, ${WAIT_EXIT.expired} expired, ${WAIT_EXIT.cancelled} withdrawn, ${WAIT_EXIT.undecided} Beckon failed or is unreachable,
${WAIT_EXIT.unrunnable} the program cannot be run, ${WAIT_EXIT.missing} there is no such program.

  beckon run --timeout 30m -- git push origin main`

async function prompt({ json, ...query }: ContextQuery & { json?: boolean }): Promise<void> {
  const context = await createCaller(agentConnection())(readContext, { query })
  if (json) printJson(context)
  else console.log(context.prompt)
}

/** What an agent or a script runs, with an agent's key. */
export function addAgentCommands(program: Command): void {
  withWaitFlags(program.command('ask <question>'))
    .description('Ask a person, wait, and print the answer')
    .option('--option <option>', 'one of the answers to pick from; can be repeated', repeated)
    .addOption(
      new Option('--schema <json>', 'the JSON Schema of the answer, or @FILE').argParser(toJson).conflicts('option'),
    )
    .addOption(
      new Option('--dimension <dimension>', 'knowledge (the default) or judgement').choices([
        'information',
        'capabilities',
      ]),
    )
    .addOption(
      new Option('--scope <scope>', 'ask for this permission instead; can be repeated')
        .argParser(repeated)
        .conflicts(['option', 'schema', 'dimension']),
    )
    .option('--topic <topic>', 'routes the question, and lets its answer be kept')
    .option('--to <person>', 'an email or id')
    .option('--url <url>', 'where the person does the thing, for credentials and payments')
    .option('--json', 'print the whole result as JSON')
    .addHelpText('after', ASK_HELP)
    .action(async (question: string, flags: AskFlags) => {
      const { ask } = await import('../waiting/ask.ts')
      process.exitCode = await ask(question, flags)
    })

  withWaitFlags(program.command('run'))
    .description('Run a command only once the gate allows it')
    .usage('[options] -- COMMAND...')
    .argument('<command...>', 'the program and its arguments')
    .option('--scope <scope>', 'a scope that it needs beyond those that Beckon finds; can be repeated', repeated)
    .addOption(new Option('--risk <risk>', 'raise its risk, which can never be lowered').choices(riskSchema.options))
    .addHelpText('after', RUN_HELP)
    .action(async (words: string[], flags: RunFlags) => {
      // Otherwise one of the command's own words was taken for an option of this one, or dropped.
      const isWhole = process.argv.slice(-words.length).every((word, index) => word === words[index])
      if (!isWhole || !words[0])
        throw new CliError('Put the whole command after "--", as in: beckon run -- git push', EXIT.usage)
      const { run } = await import('../waiting/run.ts')
      process.exitCode = await run(words, flags)
    })

  program
    .command('prompt')
    .description('Print the text to give a model: the rules for calling, people, kept answers and grants')
    .addOption(new Option('--skeleton <name>', 'how it is laid out').choices(SKELETONS).default(DEFAULT_SKELETON))
    .option('--session <name>', "include this session's grants")
    .option('--json', 'print the people, level and grants too, as JSON')
    .addHelpText('after', "\nIt reads BECKON_URL, and the agent's key from BECKON_KEY.")
    .action(prompt)
}
