import type { JsonObject, Level } from '../../../contract/common.ts'
import type { Decision } from '../../../contract/gate.ts'
import { parseJson } from '../../../contract/json.ts'
import type { Facts, Verdict } from '../../../core/decisions/decide.ts'
import { GATE_GUIDANCE } from '../../../core/wording/guidance.ts'
import type { Context } from '../../context.ts'
import type { Call as CallRow } from '../../db/prisma/client.ts'
import { requestUrl } from '../requests/present.ts'

/** The columns of a call that each decision on it rewrites. */
export type Ruling = Pick<
  CallRow,
  'scopes' | 'risk' | 'decision' | 'rule' | 'reason' | 'editedArgs' | 'comment' | 'requestId'
>

export function rulingOf(
  { call }: Facts,
  { decision, rule, reason }: Verdict,
): Omit<Ruling, 'editedArgs' | 'comment' | 'requestId'> {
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
  ruling: Ruling,
  { args, level, grantIds }: { args: JsonObject; level: Level; grantIds: string[] },
): Decision {
  const { decision } = ruling
  const edited = ruling.editedArgs !== null
  return {
    decision,
    scopes: ruling.scopes,
    risk_level: ruling.risk,
    level,
    reason: ruling.reason,
    rule: ruling.rule,
    grant_ids: grantIds,
    request_id: ruling.requestId,
    request_url: ruling.requestId && requestUrl(ctx, ruling.requestId),
    args: ruling.editedArgs === null ? args : parseJson(ruling.editedArgs),
    edited,
    comment: ruling.comment,
    guidance: GATE_GUIDANCE[decision === 'allow' && edited ? 'edited' : decision],
  }
}
