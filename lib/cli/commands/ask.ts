import { type Command, Option } from 'commander'
import { repeated, toJson } from '../flag-values.ts'
import type { AskFlags } from '../waiting/ask.ts'
import { WAIT_EXIT, withWaitFlags } from '../waiting/flags.ts'

const HELP = `
It needs an agent's key in BECKON_KEY. An answer is never permission: for that, use --scope or "beckon run".
Exit codes: 0 answered or approved, ${WAIT_EXIT.denied} denied, ${WAIT_EXIT.expired} expired, ${WAIT_EXIT.cancelled} withdrawn.

  region=$(beckon ask "Which region should staging use?" --option eu --option us)`

export function addAsk(program: Command): void {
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
    .addHelpText('after', HELP)
    .action(async (question: string, flags: AskFlags) => {
      const { ask } = await import('../waiting/ask.ts')
      process.exitCode = await ask(question, flags)
    })
}
