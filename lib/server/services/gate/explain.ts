import { stricterLevel } from '../../../contract/common.ts'
import { invalidField } from '../../../contract/errors.ts'
import type { Call, Decision } from '../../../contract/gate.ts'
import { asFromHook, isUngated, toolProblem } from '../../../core/classify/tool-names.ts'
import { decide } from '../../../core/decisions/decide.ts'
import { readScopes } from '../../../core/decisions/grant-terms.ts'
import type { Context } from '../../context.ts'
import { stepOf } from '../levels/apply.ts'
import { callEvent, loadAgentState, situationOf } from '../records/agent-state.ts'
import { isLive } from '../records/session.ts'
import { decisionColumns, toDecision } from './reply.ts'

/** What the gate would say to this call now, triggers included. Nothing is written. */
export async function explainCall(ctx: Context, agentId: string, call: Call): Promise<Decision> {
  readScopes(call.required_authority ?? [], call.cwd, 'required_authority')
  const now = ctx.now()
  const found = await loadAgentState({ ctx, sql: ctx.sql, now }, agentId, call.session)
  const { agent } = found
  const session = found.session && isLive(found.session, now) ? found.session : null
  const situation = situationOf({ ...found, session }, call)
  const { change } = stepOf(agent, session, callEvent(situation), now)
  const level = change && !situation.paused ? stricterLevel(change.level, situation.level) : situation.level
  const verdict = decide({ ...situation, level })
  const columns = { ...decisionColumns(situation, verdict), editedArgs: null, comment: null, requestId: null }
  return toDecision(ctx, columns, { args: call.args, level, grantIds: verdict.grantIds })
}

/** For a person, who writes a call as their runner shows it, and not as its hook sends it. */
export async function explainWrittenCall(ctx: Context, agentId: string, call: Call): Promise<Decision> {
  if (isUngated(call.tool))
    throw invalidField('tool', `A hook lets ${call.tool} by without the gate, whatever the rules say.`)
  if (toolProblem(call.tool))
    throw invalidField('tool', 'This is no tool’s name. For a command, choose the tool shell, and give it the command.')
  return explainCall(ctx, agentId, asFromHook(call))
}
