import type { JsonObject, Level } from '../../../contract/common.ts'
import type { Decision } from '../../../contract/gate.ts'
import { parseJson } from '../../../contract/json.ts'
import type { Situation, Verdict } from '../../../core/decisions/decide.ts'
import { GATE_GUIDANCE } from '../../../core/wording/guidance.ts'
import type { Context } from '../../context.ts'
import type { Call as CallRow } from '../../db/prisma/client.ts'
import { requestUrl } from '../requests/present.ts'

/** The columns of a call that each decision on it rewrites. */
export type DecisionColumns = Pick<
  CallRow,
  'scopes' | 'risk' | 'decision' | 'rule' | 'reason' | 'editedArgs' | 'comment' | 'requestId'
>

export function decisionColumns(
  { call }: Situation,
  { decision, rule, reason }: Verdict,
): Omit<DecisionColumns, 'editedArgs' | 'comment' | 'requestId'> {
  const waits = decision === 'ask' || decision === 'review'
  return {
    scopes: call.needs.map(({ scope }) => scope),
    risk: call.risk,
    decision: waits ? 'pending' : decision,
    rule,
    reason,
  }
}

export function toDecision(
  ctx: Pick<Context, 'publicUrl'>,
  columns: DecisionColumns,
  { args, level, grantIds }: { args: JsonObject; level: Level; grantIds: string[] },
): Decision {
  const { decision } = columns
  const edited = columns.editedArgs !== null
  return {
    decision,
    scopes: columns.scopes,
    risk_level: columns.risk,
    level,
    reason: columns.reason,
    rule: columns.rule,
    grant_ids: grantIds,
    request_id: columns.requestId,
    request_url: columns.requestId && requestUrl(ctx, columns.requestId),
    args: columns.editedArgs === null ? args : parseJson(columns.editedArgs),
    edited,
    comment: columns.comment,
    guidance: GATE_GUIDANCE[decision === 'allow' && edited ? 'edited' : decision],
  }
}
