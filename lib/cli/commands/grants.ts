import type { Command } from 'commander'
import { createCaller } from '../../client/transport.ts'
import { type Grant, listGrants, revokeGrant } from '../../contract/grants.ts'
import { type CsvColumns, csvHeader, csvRows } from '../../core/proof/csv.ts'
import { describeCover, describeSigners, describeUses, GRANT_STATUS_LABELS } from '../../core/wording/grant-words.ts'
import { anyConnection, personConnection } from '../connection.ts'
import { findAgentId, pagesOf } from '../lookup.ts'
import { oneLine, printJson, printTable } from '../output.ts'
import { type ExportOptions, withExportFlags, writeOut } from '../write-out.ts'

type FilterOptions = { agent?: string; session?: string; all?: boolean }

const statusOf = ({ status, suspended }: Grant): string =>
  suspended ? 'suspended' : GRANT_STATUS_LABELS[status].toLowerCase()

/** `--json` has them all. */
const SCOPES_LISTED = 3

const COLUMNS: Record<string, (grant: Grant) => string | null> = {
  ID: (grant) => grant.id,
  AGENT: (grant) => grant.agent.name,
  SESSION: (grant) => grant.session,
  STATUS: statusOf,
  USES: describeUses,
  UNTIL: (grant) => grant.ended_at ?? grant.expires_at,
  'GRANTED BY': (grant) => describeSigners(grant.granted_by),
  COVERS: ({ scopes, exceptions = [] }) =>
    [describeCover(scopes), ...(scopes.length > SCOPES_LISTED ? [] : scopes), ...exceptions].join(' · '),
}

const PLAIN_FIELDS = [
  'id',
  'agent_id',
  'session',
  'lasts',
  'status',
  'uses',
  'max_uses',
  'receipt_id',
  'created_at',
  'expires_at',
  'ended_at',
] as const
const CSV_COLUMNS: CsvColumns<Grant> = {
  agent: (grant) => grant.agent.name,
  scopes: (grant) => grant.scopes.join(' '),
  granted_by: (grant) => describeSigners(grant.granted_by),
  ...Object.fromEntries(PLAIN_FIELDS.map((field) => [field, (grant: Grant) => grant[field]])),
}

async function* findGrants({ agent, session, all }: FilterOptions): AsyncGenerator<Grant[]> {
  const call = createCaller(anyConnection())
  const filter = { agent_id: await findAgentId(call, agent), session, status: all ? undefined : ('active' as const) }
  yield* pagesOf((page) => call(listGrants, { query: { ...filter, ...page } }))
}

async function list({ json, ...filter }: FilterOptions & { json?: boolean }): Promise<void> {
  const items: Grant[] = []
  for await (const page of findGrants(filter)) items.push(...page)
  if (json) printJson({ items, next_cursor: null })
  else if (items.length > 0) printTable(COLUMNS, items)
  else console.log(filter.all ? 'No grants match.' : 'No active grants. Add --all to see those that have ended.')
}

async function* exportLines({ format, ...filter }: FilterOptions & ExportOptions): AsyncGenerator<string> {
  if (format === 'csv') yield csvHeader(CSV_COLUMNS)
  for await (const page of findGrants({ ...filter, all: true }))
    yield format === 'csv' ? csvRows(CSV_COLUMNS, page) : page.map((grant) => `${JSON.stringify(grant)}\n`).join('')
}

async function revoke(id: string, { json }: { json?: boolean }): Promise<void> {
  const grant = await createCaller(personConnection())(revokeGrant, { params: { id } })
  if (json) printJson(grant)
  else console.log(oneLine(`${grant.id} of ${grant.agent.name} has ended (${statusOf(grant)}).`))
}

const withFilters = (command: Command): Command =>
  command.option('--agent <agent>', 'by name or id').option('--session <name>', 'one session')

export function addGrants(program: Command): void {
  const grants = program.command('grants').description('List, export or revoke grants')
  withFilters(grants.command('list', { isDefault: true }))
    .description('List what agents may do right now (the default)')
    .option('--all', 'include grants that have ended')
    .option('--json', 'print JSON')
    .action(list)
  withExportFlags(withFilters(grants.command('export')))
    .description('Export grants, active and ended')
    .action((options: FilterOptions & ExportOptions) => writeOut(exportLines(options), options.output))
  grants
    .command('revoke <id>')
    .description('Revoke a grant; it takes effect at the next call')
    .option('--json', 'print JSON')
    .action(revoke)
  grants.addHelpText('after', '\n"beckon grants list --help" shows the filters and --json.')
}
