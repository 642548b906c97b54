import { EVENT_TEXT } from '../../../contract/events.ts'
import { scopeNamesOf } from '../../../core/proof/event-text.ts'
import type { Prisma } from '../../db/prisma/client.ts'
import { scopeTerms } from '../commit/scope-terms.ts'
import type { Tx } from '../transaction.ts'

const WITH_TEXT = Object.keys(EVENT_TEXT)

export interface ErasedEvents {
  erased: number
  /** The request of each event whose text is under its hash, as version 0.1.0 sealed them. */
  sealedWhole: (string | null)[]
}

/** Takes the text out of the events that match `where`, a condition on `e`, and out of the indexes that find them. */
export async function eraseEvents({ sql }: Tx, where: Prisma.Sql): Promise<ErasedEvents> {
  const found = await sql<{
    id: string
    at: Date
    agent_id: string | null
    request_id: string | null
    scopes: string[]
    has_text: boolean
    whole: boolean
  }>`
    SELECT id, at, agent_id, request_id, scopes, text IS NOT NULL AS has_text, body LIKE '%"v":1}' AS whole
    FROM audit_events e WHERE type = ANY(${WITH_TEXT}::text[]) AND ${where}`
  const events = found.filter(({ has_text }) => has_text)
  const rows = events.map(({ id, at, agent_id, scopes }) => {
    const names = scopeNamesOf(scopes)
    const kept = scopeTerms(names, agent_id ?? undefined)
    return { id, at, names, terms: scopeTerms(scopes, agent_id ?? undefined).filter((term) => !kept.includes(term)) }
  })
  const ids = rows.map(({ id }) => id)
  await sql`
    UPDATE audit_events e SET text = NULL, scopes = r.names
    FROM json_to_recordset(${JSON.stringify(rows)}::json) AS r(id text, names text[])
    WHERE e.id = r.id AND e.id = ANY(${ids}::text[])`
  await sql`
    DELETE FROM audit_scopes s
    USING json_to_recordset(${JSON.stringify(rows)}::json) AS r(id text, at timestamptz, terms text[]), unnest(r.terms) t(term)
    WHERE (s.term, s.at, s.event_id) = (t.term, r.at, r.id)`
  // A commit that was allowed still leads to its receipt.
  await sql`
    UPDATE audit_search SET
      words = CASE WHEN receipt_ids = '{}' THEN '' ELSE array_to_string(commits, ' ') END,
      commits = CASE WHEN receipt_ids = '{}' THEN '{}' ELSE commits END
    WHERE seq = ANY(ARRAY(SELECT seq FROM audit_events WHERE id = ANY(${found.map(({ id }) => id)}::text[])))`
  return { erased: events.length, sealedWhole: found.filter(({ whole }) => whole).map(({ request_id }) => request_id) }
}
