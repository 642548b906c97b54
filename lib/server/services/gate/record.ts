import type { GateCall } from '../../../contract/gate.ts'
import { stringifyJson } from '../../../contract/json.ts'
import type { Situation, Verdict } from '../../../core/decisions/decide.ts'
import { actionDigest } from '../../../core/proof/digest.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import { parseScope } from '../../../core/scopes/scopes.ts'
import { describeAction } from '../../../core/wording/action-words.ts'
import type { Session } from '../../db/prisma/client.ts'
import { textArray } from '../../db/sql.ts'
import { newId } from '../../ids.ts'
import type { AgentActor } from '../actor.ts'
import type { AgentTx } from '../transaction.ts'
import { declaredBy } from './known-call.ts'
import type { DecisionColumns } from './reply.ts'

interface DecidedCall {
  session: Session
  /** As the runner sent it. */
  sent: GateCall
  /** As it was judged, after any edit. */
  call: GateCall
  situation: Situation
  verdict: Verdict
  columns: DecisionColumns
}

/** Stores the decision on a call, takes one use of each grant behind it, and audits it. */
export function recordCall(tx: AgentTx, actor: AgentActor, decided: DecidedCall): void {
  const { session, sent, call, situation, verdict } = decided
  const { scopes, risk, decision, rule, reason, editedArgs, comment, requestId } = decided.columns
  const summary = describeAction({ tool: call.tool, args: maskSecrets(call.args) })
  const pushes = situation.call.pushes && maskSecrets(situation.call.pushes)
  const facts = sent.facts && requestId === null ? stringifyJson(maskSecrets(sent.facts)) : null
  const digest = editedArgs === null ? situation.digest : actionDigest(sent)
  tx.write`
    INSERT INTO calls (
      id, agent_id, call_id, session_id, tool, declared, action_digest, created_at,
      summary, scopes, risk, decision, rule, reason, edited_args, comment, request_id, collected, pushes, facts
    ) VALUES (
      ${newId('cal')}, ${actor.id}, ${sent.call_id}, ${session.id}, ${sent.tool}, ${stringifyJson(declaredBy(sent))},
      ${digest}, ${tx.now}, ${summary}, ${scopes}::text[], ${risk}, ${decision}, ${rule}, ${reason},
      ${editedArgs}, ${comment}, ${requestId}, ${verdict.collect}, ${pushes ? stringifyJson(pushes) : null}, ${facts}
    ) ON CONFLICT (agent_id, call_id) DO UPDATE SET
      summary = excluded.summary, scopes = excluded.scopes, risk = excluded.risk, decision = excluded.decision,
      rule = excluded.rule, reason = excluded.reason, edited_args = excluded.edited_args, comment = excluded.comment,
      request_id = excluded.request_id, collected = excluded.collected, pushes = excluded.pushes`
  if (
    decision === 'allow' &&
    !session.hasReadSecret &&
    scopes.some((scope) => parseScope(scope).name === 'secret.read')
  )
    tx.write`UPDATE sessions SET has_read_secret = true WHERE id = ${session.id}`
  if (verdict.grantIds.length > 0)
    tx.write`
      WITH used AS (
        UPDATE grants SET
          use_count = use_count + 1,
          action_admitted = action_admitted OR action_digest IS NOT DISTINCT FROM ${situation.digest}
        WHERE id = ANY(${textArray(verdict.grantIds)})
        RETURNING id
      )
      INSERT INTO grant_uses (grant_id, call_row_id, at)
      SELECT id, (SELECT id FROM calls WHERE agent_id = ${actor.id} AND call_id = ${sent.call_id}), ${tx.now} FROM used`
  tx.audit({
    type: 'call.decided',
    actor,
    agentId: actor.id,
    session: session.name,
    requestId,
    scopes,
    decision,
    data: {
      call_id: call.call_id,
      tool: call.tool,
      args: call.args,
      cwd: call.cwd,
      summary,
      rule,
      reason,
      action_digest: situation.digest,
      risk_level: risk,
      level: situation.level,
      grant_ids: verdict.grantIds,
      pushes,
      tool_rule_ids: situation.call.ruleIds.length > 0 ? situation.call.ruleIds : undefined,
    },
  })
  tx.notify('call', null, actor.id)
}
