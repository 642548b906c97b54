import type { AuditEvent, AuditFilter } from '../../../contract/audit.ts'
import { BeckonError, invalidField } from '../../../contract/errors.ts'
import { stringifyJson } from '../../../contract/json.ts'
import { type EndClaims, signedLine } from '../../../core/proof/chain.ts'
import { type CsvColumns, csvHeader, csvRows } from '../../../core/proof/csv.ts'
import { addErasure } from '../../../core/proof/event-text.ts'
import { type SigningKey, sign } from '../../../core/proof/signature.ts'
import { describeAllowedBy, describeEvent } from '../../../core/wording/event-words.ts'
import type { Context } from '../../context.ts'
import { Prisma } from '../../db/prisma/client.ts'
import { currentKey } from '../signing-keys.ts'
import { BATCH_ROWS, withinBudget } from './body.ts'
import { type EventRow, presentEvents, selectEvents } from './list.ts'
import { readChain } from './read-chain.ts'
import { readHead, sealEvents } from './seal.ts'
import { readyToSearch } from './search.ts'

const CSV_COLUMNS: CsvColumns<AuditEvent> = {
  seq: (event) => event.seq,
  at: (event) => event.at,
  type: (event) => event.type,
  actor_type: (event) => event.actor.type,
  actor: (event) => event.actor.name,
  agent: (event) => event.agent_name,
  session: (event) => event.session,
  summary: describeEvent,
  decision: (event) => event.decision,
  rule: ({ type, data }) => (type === 'call.decided' ? data.rule : undefined),
  scopes: (event) => event.scopes.join(' '),
  id: (event) => event.id,
  agent_id: (event) => event.agent_id,
  person_id: (event) => event.person_id,
  request_id: (event) => event.request_id,
  data: (event) => stringifyJson(event.data),
  hash: (event) => event.hash,
  allowed_by: describeAllowedBy,
  receipt_ids: (event) => event.allowed_by.flatMap(({ receipt_id }) => receipt_id ?? []).join(' '),
}

async function* jsonLines(ctx: Context, end: EndClaims, key: SigningKey): AsyncGenerator<string> {
  const noteErased = (seq: number): void => {
    end.erased = addErasure(end.erased, seq)
  }
  for await (const lines of readChain(ctx.sql, 0, end.seq, noteErased)) yield lines.map((line) => `${line}\n`).join('')
  yield `${signedLine('end', end, await sign('end', end, key))}\n`
}

async function* csvLines(ctx: Context, filter: AuditFilter, lastSeq: number): AsyncGenerator<string> {
  yield csvHeader(CSV_COLUMNS)
  const isIncluded = ({ seq }: EventRow): boolean => seq !== null && seq <= lastSeq
  const [last] = await ctx.sql<EventRow>`${selectEvents(filter, { order: 'newest', after: undefined, limit: 1 })}`
  if (!last) return
  for (let after: EventRow | undefined; ; ) {
    const batch = selectEvents({ ...filter, to: last.at }, { order: 'oldest', after, limit: BATCH_ROWS })
    const rows = await ctx.sql<EventRow>`${withinBudget(batch, Prisma.sql`at, id`)}`
    after = rows.at(-1)
    if (!after) return
    yield csvRows(CSV_COLUMNS, await presentEvents(ctx.db, rows.filter(isIncluded)))
  }
}

/** The trail as it stands now, as a stream of text. It holds no database connection between its chunks. */
export async function exportEvents(
  ctx: Context,
  { format, ...filter }: AuditFilter & { format: 'jsonl' | 'csv' },
): Promise<AsyncGenerator<string>> {
  const [given] = Object.keys(filter)
  if (format === 'jsonl' && given)
    throw invalidField(given, 'A JSON Lines export is always whole, or it could not be verified. Use CSV to filter.')
  const now = ctx.now()
  if (!(await sealEvents(ctx))) throw new BeckonError('unavailable', 'Beckon is shutting down. Try again shortly.')
  if (filter.q) await readyToSearch(ctx)
  const head = await readHead(ctx.sql)
  if (format === 'csv') return csvLines(ctx, filter, head.seq)
  const end: EndClaims = { v: 1, ...head, iss: ctx.publicUrl, at: now.toISOString() }
  return jsonLines(ctx, end, await currentKey(ctx.db, now))
}
