import { type Command, InvalidArgumentError, Option } from 'commander'
import type { GrantTerms } from '../../contract/grants.ts'
import { statusSchema } from '../../contract/requests.ts'
import { readDuration } from '../../core/duration.ts'
import { repeated, toCount, toJson } from '../flag-values.ts'

const actions = (): Promise<typeof import('../inbox/actions.ts')> => import('../inbox/actions.ts')

function toTerms(text: string): GrantTerms {
  if (text === 'once' || text === 'session') return { lasts: text }
  const ttl_seconds = readDuration(text)
  if (!ttl_seconds) throw new InvalidArgumentError('Give once, session, or a time such as 15m, 2h or 7d.')
  return { lasts: 'standing', ttl_seconds }
}

const HELP = `
  beckon inbox                  prompts in a terminal; a list anywhere else
  beckon inbox --json           the pending requests as JSON
  beckon inbox answer ID eu
  beckon inbox approve ID --for 1h`

export function addInbox(program: Command): void {
  const inbox = program
    .command('inbox')
    .description('List, watch, answer, approve and deny requests')
    .addHelpText('after', HELP)
  const add = (usage: string, description: string, isDefault = false): Command =>
    inbox.command(usage, { isDefault }).description(description).option('--json', 'print JSON')
  const filtered = (command: Command): Command =>
    command.option('--mine', 'only what was sent to you').option('--agent <agent>', 'by name or id')
  const noted = (command: Command): Command => command.option('--note <text>', 'a note to the agent')

  filtered(add('open [id]', 'Decide through prompts; with no terminal, list or show (the default)', true)).action(
    async (id, flags) => (await actions()).open(id, flags),
  )
  filtered(add('list', 'List requests, the most pressing first'))
    .addOption(
      new Option('--status <status>', 'which requests')
        .choices([...statusSchema.options, 'settled'])
        .default('pending'),
    )
    .action(async (flags) => (await actions()).list(flags))
  add('show <id>', 'Print one request in full').action(async (id, flags) => (await actions()).show(id, flags))
  filtered(add('watch', 'Print a line as each request arrives, and as it is settled')).action(async (flags) =>
    (await actions()).watch(flags),
  )
  noted(add('answer <id> [text]', 'Answer a question; it grants nothing'))
    .option('--value <json>', 'the answer as JSON or @FILE, in place of text', toJson)
    .option('--remember', 'keep the answer for later questions on its topic')
    .action(async (id, text, flags) => (await actions()).answer(id, text, flags))
  noted(add('approve <id>', 'Approve a request for authority'))
    .option('--for <how-long>', 'once, session, or a time such as 15m (default: once, or a plan as proposed)', toTerms)
    .option('--scope <scope>', 'grant this in place of what was asked; can be repeated', repeated)
    .option('--uses <count>', 'at most this many calls', toCount)
    .option('--args <json>', 'edited arguments as JSON or @FILE; only they may run', toJson)
    .option('--value <json>', 'the filled form as JSON or @FILE, where the request has one', toJson)
    .option('--revision <revision>', 'as "show" gave it; refused if the request has changed since')
    .action(async (id, flags) => (await actions()).approve(id, flags))
  noted(add('deny <id>', 'Deny a request for authority, or decline a question')).action(async (id, flags) =>
    (await actions()).deny(id, flags),
  )
}
