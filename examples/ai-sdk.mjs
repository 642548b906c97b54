// Vercel AI SDK tools behind the gate. The call to generateText stays as it was.
//   BECKON_KEY=... node examples/ai-sdk.mjs
import { randomUUID } from 'node:crypto'
import { generateText, tool } from 'ai'
import { MockLanguageModelV3 } from 'ai/test'
import { gateTools } from 'beckon-inbox/ai-sdk'
import { z } from 'zod'

// Scripted, so that this runs with no API key. Put your own model here.
const model = new MockLanguageModelV3({
  doGenerate: {
    content: [{ type: 'tool-call', toolCallId: 'call_1', toolName: 'deploy', input: '{"region":"eu","replicas":2}' }],
    finishReason: { unified: 'tool-calls' },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  },
})

const deploy = tool({
  description: 'Deploy staging',
  inputSchema: z.object({ region: z.enum(['eu', 'us']), replicas: z.int() }),
  execute: ({ region, replicas }) => `Deployed ${replicas} to ${region}.`,
})

const tools = gateTools(
  { deploy },
  {
    session: randomUUID(),
    authority: { deploy: { required_authority: ['infra.change'] } },
    onPending: ({ request_url }) => console.log(`Approve it at ${request_url}`),
  },
)

const { response } = await generateText({ model, tools, prompt: 'Deploy staging.' })
console.log(response.messages.at(-1).content[0].output.value)
