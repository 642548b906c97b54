// A LangChain agent with the stock human-in-the-loop middleware. Only the last call knows of Beckon.
//   BECKON_KEY=... node examples/langgraph.mjs
import { randomUUID } from 'node:crypto'
import { MemorySaver } from '@langchain/langgraph'
import { invokeWithInbox } from 'beckon-inbox/langgraph'
import { createAgent, FakeToolCallingModel, humanInTheLoopMiddleware, tool } from 'langchain'
import { z } from 'zod'

// Scripted, so that this runs with no API key. Put your own model here.
const model = new FakeToolCallingModel({
  toolCalls: [[{ id: 'call_1', name: 'deploy', args: { region: 'eu', replicas: 2 } }], []],
})

const deploy = tool(({ region, replicas }) => `Deployed ${replicas} to ${region}.`, {
  name: 'deploy',
  description: 'Deploy staging',
  schema: z.object({ region: z.enum(['eu', 'us']), replicas: z.int() }),
})

const agent = createAgent({
  model,
  tools: [deploy],
  middleware: [humanInTheLoopMiddleware({ interruptOn: { deploy: true } })],
  checkpointer: new MemorySaver(),
})

const { messages } = await invokeWithInbox(
  agent,
  { messages: [{ role: 'user', content: 'Deploy staging.' }] },
  { configurable: { thread_id: randomUUID() } },
  {
    authority: { deploy: { required_authority: ['infra.change'] } },
    onPending: ({ request_url }) => console.log(`Approve it at ${request_url}`),
  },
)
console.log(messages.findLast((message) => message.type === 'tool').content)
