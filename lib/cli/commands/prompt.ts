import { type Command, Option } from 'commander'
import { createCaller } from '../../client/transport.ts'
import { type ContextQuery, DEFAULT_SKELETON, readContext, SKELETONS } from '../../contract/context.ts'
import { agentConnection } from '../../runner/connection.ts'
import { printJson } from '../output.ts'

async function prompt({ json, ...query }: ContextQuery & { json?: boolean }): Promise<void> {
  const context = await createCaller(agentConnection())(readContext, { query })
  if (json) printJson(context)
  else console.log(context.prompt)
}

export function addPrompt(program: Command): void {
  program
    .command('prompt')
    .description('Print the text to give a model: the rules for calling, people, kept answers and grants')
    .addOption(new Option('--skeleton <name>', 'how it is laid out').choices(SKELETONS).default(DEFAULT_SKELETON))
    .option('--session <name>', "include this session's grants")
    .option('--json', 'print the people, level and grants too, as JSON')
    .addHelpText('after', "\nIt reads BECKON_URL, and the agent's key from BECKON_KEY.")
    .action(prompt)
}
