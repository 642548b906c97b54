import { stringifyJson } from '../../../contract/json.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import { describeAction } from '../../../core/wording/action-words.ts'
import type { Prisma } from '../../db/prisma/client.ts'
import type { ActorOrSystem } from '../actor.ts'
import { aboutRequest, bodyOf, type RequestRow, WITH_AGENT } from '../records/request.ts'
import type { Tx } from '../transaction.ts'
import { type Settlement, toResult } from './result.ts'
import { settledText } from './search-text.ts'

/** Ends a request if it is still pending; null if another decision came first. This is the only way out of `pending`. */
export async function settle(
  tx: Tx,
  actor: ActorOrSystem,
  row: RequestRow,
  settlement: Settlement,
  decisionDigest: string | null = null,
): Promise<RequestRow | null> {
  const at = settlement.status === 'expired' ? row.expiresAt : tx.now
  const result = toResult(row.dimension, settlement, at)
  const by = settlement.by?.id ? settlement.by : null
  const data = {
    status: settlement.status,
    result: stringifyJson(result),
    decisionDigest,
    settledAt: at,
    settledById: by?.id ?? null,
    settledByName: by?.name ?? null,
  }
  const settled = await tx.sql.prepared`
    UPDATE requests SET
      status = ${data.status}, result = ${data.result}, decision_digest = ${decisionDigest},
      settled_at = ${at}, settled_by_id = ${data.settledById}, settled_by_name = ${data.settledByName},
      search_text = search_text || ${settledText(row, result)}
    WHERE id = ${row.id} AND status = 'pending' RETURNING 1`
  if (settled.length === 0) return null
  tx.notify('request', row.id, row.agentId)
  if (row.kind === 'turn') return { ...row, ...data }
  const { question, action } = bodyOf(row)
  const edit = settlement.edited && action ? { tool: action.tool, args: maskSecrets(settlement.args) } : undefined
  tx.audit({
    type: 'request.settled',
    actor,
    ...aboutRequest(row),
    scopes: (edit && settlement.grants?.[0]?.scopes) ?? row.scopes,
    decision: settlement.status,
    data: {
      kind: row.kind,
      question,
      summary: edit && describeAction(edit),
      source: settlement.source,
      value: settlement.value,
      args: edit?.args,
      comment: result.comment ?? undefined,
      receipt_id: settlement.receipt?.id,
      grant_id: settlement.grants?.[0]?.id,
    },
  })
  return { ...row, ...data }
}

export const withdrawal = (actor: ActorOrSystem, comment?: string): Settlement => ({
  status: 'cancelled',
  source: actor.type === 'person' ? 'human' : 'agent',
  by: actor,
  comment,
})

/** Cancels the open requests that match, with `comment` as the reason. */
export async function withdrawRequests(
  tx: Tx,
  actor: ActorOrSystem,
  where: Prisma.RequestWhereInput,
  comment: string,
): Promise<void> {
  const rows = await tx.db.request.findMany({ where: { AND: [where, openAt(tx.now)] }, include: WITH_AGENT })
  for (const row of rows) await settle(tx, actor, row, withdrawal(actor, comment))
}
