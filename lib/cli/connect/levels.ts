import type { Caller } from '../../client/transport.ts'
import { CONNECTED_AGENT, getAgent, updateAgent } from '../../contract/agents.ts'

/** Gives an agent that was connected before these settings existed those of a new one. A cap or a pin that a person set stays. */
export async function bringIntoLine(call: Caller, id: string): Promise<void> {
  const { policy, max_level, pinned, level } = await call(getAgent, { params: { id } })
  if (policy.tighten === CONNECTED_AGENT.policy.tighten) return
  const wasChosen = max_level !== 'auto' || (pinned && (level === 'summary' || level === 'auto'))
  const cap = wasChosen ? {} : { max_level: CONNECTED_AGENT.max_level }
  await call(updateAgent, { params: { id }, body: { ...cap, policy: { tighten: CONNECTED_AGENT.policy.tighten } } })
}
