import { type Command, Option } from 'commander'
import { type Caller, createCaller, type HttpReply, send } from '../../client/transport.ts'
import {
  type AuditEvent,
  type AuditFilterInput,
  EVENT_DECISIONS,
  exportEvents,
  listEvents,
} from '../../contract/audit.ts'
import { describeAllowedBy, describeEvent } from '../../core/wording/event-words.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { personConnection } from '../connection.ts'
import { toCount } from '../flag-values.ts'
import { findAgentId, findPersonId } from '../lookup.ts'
import { printJson, printTable } from '../output.ts'
import { formatCount, startProgress } from '../progress.ts'
import { type ExportOptions, withExportFlags, writeOut } from '../write-out.ts'

type FilterOptions = Pick<AuditFilterInput, 'session' | 'scope' | 'decision' | 'type' | 'from' | 'to'> & {
  agent?: string
  person?: string
  search?: string
}
type ListOptions = FilterOptions & { limit: number; cursor?: string; json?: boolean }

const COLUMNS: Record<string, (event: AuditEvent) => string | null> = {
  TIME: (event) => event.at,
  AGENT: (event) => event.agent_name,
  BY: (event) => event.actor.name,
  DECISION: (event) =>
    describeAllowedBy(event) ? `${event.decision}, by ${describeAllowedBy(event)}` : event.decision,
  EVENT: (event) => describeEvent(event) + (event.scopes.length > 0 ? `  [${event.scopes.join(', ')}]` : ''),
}

async function toFilter(call: Caller, { agent, person, search, ...rest }: FilterOptions): Promise<AuditFilterInput> {
  return { ...rest, q: search, agent_id: await findAgentId(call, agent), person_id: await findPersonId(call, person) }
}

async function list({ json, limit, cursor, ...options }: ListOptions): Promise<void> {
  const call = createCaller(personConnection())
  const page = await call(listEvents, { query: { ...(await toFilter(call, options)), limit, cursor } })
  if (json) printJson(page)
  else if (page.items.length === 0) console.log('No events match.')
  else printTable(COLUMNS, page.items)
  if (!json && page.next_cursor) console.error(`For older events, add --cursor ${page.next_cursor}`)
}

async function* download({ body }: HttpReply, showProgress: boolean): AsyncGenerator<string> {
  const progress = startProgress(showProgress)
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true })
  let [lines, bytes] = [0, 0]
  try {
    for await (const chunk of body as AsyncIterable<Uint8Array>) {
      const text = decoder.decode(chunk, { stream: true })
      lines += text.split('\n').length - 1
      bytes += chunk.length
      progress.show(() => `Exporting: ${formatCount(lines)} lines, ${(bytes / 1e6).toFixed(1)} MB`)
      yield text
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error
    throw new CliError(`The connection broke after ${formatCount(lines)} lines. Export again.`, EXIT.unreachable)
  } finally {
    progress.clear()
  }
}

async function exportTrail({ format, output, json: _, ...options }: FilterOptions & ExportOptions): Promise<void> {
  const connection = personConnection()
  const filter = await toFilter(createCaller(connection), options)
  const response = await send(connection, exportEvents, { query: { ...filter, format } })
  await writeOut(download(response, output !== undefined || !process.stdout.isTTY), output)
  if (output) console.error(`Wrote ${output}.`)
}

function withFilters(command: Command): Command {
  return command
    .option('--search <words>', 'in commands, branches, commits and notes')
    .option('--agent <agent>', 'by name or id')
    .option('--person <person>', 'by name, email or id')
    .option('--session <name>', 'one session')
    .option('--scope <scope>', 'a scope, a family such as "git.*", or a folder')
    .addOption(new Option('--decision <decision>', 'of the gate or of a request').choices(EVENT_DECISIONS))
    .option('--type <type>', 'a kind of event, such as grant.revoked')
    .option('--from <time>', 'a day (2026-01-31) or a time, in UTC unless it names a zone')
    .option('--to <time>', 'the last day or time, included')
}

export function addAudit(program: Command): void {
  const audit = program.command('audit').description('List or export the audit trail')
  withFilters(audit.command('list', { isDefault: true }))
    .description('List events, newest first (the default)')
    .option('--limit <count>', 'how many, up to 1000', toCount, 50)
    .option('--cursor <cursor>', 'continue an earlier list')
    .option('--json', 'print JSON')
    .action(list)
  withExportFlags(withFilters(audit.command('export')))
    .description('Export the whole trail as signed JSON Lines for "beckon verify", or any part of it as CSV')
    .action(exportTrail)
  audit.addHelpText('after', '\n"beckon audit list --help" shows the filters and --json.')
}
