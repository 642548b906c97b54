// An OpenAI Agents SDK run that pauses for approval, and resumes from its saved state.
//   BECKON_KEY=... node examples/openai-agents.mjs
import { randomUUID } from 'node:crypto'
import { Agent, Runner, RunState, tool } from '@openai/agents'
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing'
import { awaitApprovals, gateTools } from 'beckon-inbox/openai-agents'
import { z } from 'zod'

// Scripted, so that this runs with no API key. Put your own model here.
const model = new ScriptedModel([
  [functionCall('deploy', { region: 'eu', replicas: 2 }, { callId: 'call_1' })],
  [assistantMessage('Done.')],
])

const deploy = tool({
  name: 'deploy',
  description: 'Deploy staging',
  parameters: z.object({ region: z.enum(['eu', 'us']), replicas: z.int() }),
  execute: ({ region, replicas }) => `Deployed ${replicas} to ${region}.`,
})

const tools = gateTools([deploy], {
  session: randomUUID(),
  pause: true,
  authority: { deploy: { required_authority: ['infra.change'] } },
  onPending: ({ request_url }) => console.log(`Approve it at ${request_url}`),
})
const agent = new Agent({ name: 'Release agent', model, tools })
const runner = new Runner({ tracingDisabled: true })

let result = await runner.run(agent, 'Deploy staging.')
while (result.interruptions.length > 0) {
  // The saved text could as well be taken up by another process, tomorrow.
  const state = await RunState.fromString(agent, result.state.toString())
  result = await runner.run(agent, await awaitApprovals(state))
}
console.log(result.newItems.findLast((item) => item.type === 'tool_call_output_item').output)
