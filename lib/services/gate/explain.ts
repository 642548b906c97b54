import type { Call, Decision } from '../../contract/gate.ts'
import type { Context } from '../../platform/context.ts'
import { decide } from '../../rules/decide.ts'
import { readScopes } from '../../rules/grant-terms.ts'
import { stepLevel } from '../../rules/levels.ts'
import { policyOf } from '../agents/state.ts'
import { isLive, streaksOf } from '../sessions/state.ts'
import { rulingOf, toDecision } from './reply.ts'
import { callEvent, factsFor, loadSituation } from './situation.ts'

/** What the gate would say to this call now, triggers included. Nothing is written. */
export async function explainCall(ctx: Context, agentId: string, call: Call): Promise<Decision> {
  readScopes(call.required_authority ?? [], call.cwd, 'required_authority')
  const now = ctx.now()
  const found = await loadSituation({ ctx, sql: ctx.sql, now }, agentId, call.session)
  const { agent } = found
  const session = found.session && isLive(found.session, now) ? found.session : null
  const facts = factsFor({ ...found, session }, call)
  const { change } = stepLevel(agent, streaksOf(session, agent), callEvent(facts), policyOf(agent), now)
  const level = facts.paused ? agent.level : (change?.level ?? agent.level)
  const verdict = decide({ ...facts, level })
  const ruling = { ...rulingOf(facts, verdict), editedArgs: null, comment: null, requestId: null }
  return toDecision(ctx, ruling, { args: call.args, level, grantIds: verdict.grantIds })
}
