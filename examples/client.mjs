// A typed question, then a guarded tool.
//   BECKON_KEY=... node examples/client.mjs
import { Beckon, NotAllowedError } from 'beckon-inbox'
import { z } from 'zod'

const beckon = new Beckon({ session: `example-${Date.now()}` })

const deploy = beckon.guard(({ region, replicas }) => `Deployed ${replicas} to ${region}.`, {
  name: 'deploy',
  required_authority: ['infra.change'],
  onPending: ({ request_url }) => console.log(`Approve it at ${request_url}`),
})

const reply = await beckon.ask(
  {
    question: 'Where should staging run?',
    schema: z.object({ region: z.enum(['eu', 'us']), replicas: z.int().min(1).max(9) }),
  },
  { onPending: ({ url }) => console.log(`Answer it at ${url}`) },
)

try {
  // The answer says where. Whether it may happen is still the gate's to say.
  console.log(reply.status === 'answered' ? await deploy(reply.value) : reply.guidance)
} catch (error) {
  if (!(error instanceof NotAllowedError)) throw error
  console.log(error.message)
}
await beckon.endSession()
