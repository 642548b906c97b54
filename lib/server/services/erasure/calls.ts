import { ERASED } from '../../../contract/common.ts'
import type { Push } from '../../../contract/facts.ts'
import { parseJson, stringifyJson } from '../../../contract/json.ts'
import { scopeNamesOf } from '../../../core/proof/event-text.ts'
import { withoutSubjects } from '../../../core/scopes/pushes.ts'
import type { Call } from '../../db/prisma/client.ts'
import type { AgentTx } from '../transaction.ts'

const REFUSAL = 'This call was erased, so its decision no longer holds. Make it again with a new call_id.'

/** What was allowed to go where stays, as it does in a receipt. The commits' subjects go. */
function keptPushes({ decision, pushes }: Call): string | null {
  if (decision !== 'allow' || pushes === null) return null
  const looked: Push[] = parseJson(pushes).filter(({ tip }: Push) => tip)
  return looked.length > 0 ? stringifyJson(withoutSubjects(looked)) : null
}

/**
 * Takes the text out of calls. Whichever has yet to run is refused from now on: a person's edit is gone, and a repeat
 * would otherwise be allowed with the arguments that they replaced.
 */
export async function eraseCalls(tx: AgentTx, calls: Call[]): Promise<void> {
  if (calls.length === 0) return
  const rows = calls.map((call) => ({ id: call.id, scopes: scopeNamesOf(call.scopes), pushes: keptPushes(call) }))
  await tx.sql`
    UPDATE calls c SET
      summary = ${ERASED}, declared = '{}', scopes = r.scopes, pushes = r.pushes,
      facts = NULL, edited_args = NULL, comment = NULL, error = NULL,
      reason = CASE WHEN decision = 'allow' THEN ${ERASED} ELSE ${REFUSAL} END,
      rule = CASE WHEN decision = 'pending' THEN 'erased' ELSE rule END,
      decision = CASE WHEN decision = 'pending' THEN 'deny' ELSE decision END,
      withdrawn_reason = CASE WHEN decision = 'allow' THEN ${REFUSAL} END
    FROM json_to_recordset(${JSON.stringify(rows)}::json) AS r(id text, scopes text[], pushes text)
    WHERE c.id = r.id AND c.id = ANY(${calls.map(({ id }) => id)}::text[])`
  await tx.sql`
    UPDATE sessions SET recent_errors = ARRAY(
      SELECT CASE WHEN error = ANY(${calls.flatMap(errorsOf)}::text[]) THEN ${ERASED} ELSE error END FROM unnest(recent_errors) error)
    WHERE id = ANY(${calls.map(({ sessionId }) => sessionId)}::text[]) AND recent_errors <> '{}'`
  for (const agentId of new Set(calls.map((call) => call.agentId))) tx.notify('call', null, agentId)
}

/** How a failed call is quoted among its session's recent errors. */
export const errorsOf = ({ outcome, error, summary }: Call): string[] =>
  outcome === 'failed' ? [error || `${summary} failed.`] : []
