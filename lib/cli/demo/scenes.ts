import { z } from 'zod'
import type { Block } from '../../contract/skills.ts'
import type { Stage } from './stage.ts'

/** One agent's errand. It ends when the person has dealt with all that it asks. */
export type Scene = (stage: Stage) => Promise<void>

/** A fact that can be kept, and a second agent that then does not have to ask. */
const staging: Scene = async ({ cast }) => {
  const question = {
    question: 'Which region should staging use?',
    context: 'Keep the answer, and the next agent that needs it will not interrupt you.',
    topic: 'staging-region',
    options: [
      { value: 'eu-central', label: 'Frankfurt', description: 'Where production runs.' },
      { value: 'us-east', label: 'Virginia', description: 'About a fifth cheaper.' },
    ],
  }
  const first = await cast({ name: 'Infra agent' })
  const region = await first.beckon.ask(question)
  if (region.status !== 'answered') return first.say('I leave staging as it is.')
  first.say(`Staging goes to ${region.value}.`)
  const second = await cast({ name: 'Load-test agent' })
  const again = await second.beckon.ask(question)
  if (again.provenance.source === 'memory') second.say(`I knew ${again.value} from your kept answer.`)
  await first.beckon.ask({
    question: 'Sign in to the cloud console, then confirm here',
    url: 'https://console.example.com/login',
  })
}

/** Work on the level summary, reviewed afterwards; and a delete that the agent is unsure of. */
const tidy: Scene = async ({ cast }) => {
  const { beckon, shell } = await cast({ name: 'Docs agent', level: 'summary' })
  const session = 'docs-refresh'
  for (const command of ['npm install typedoc', 'npx typedoc src', 'git commit -am "Refresh the API docs"'])
    await shell(command, { session })
  await beckon.endSession(session)
  await shell('rm -r docs/v1', {
    confidence: 0.6,
    context: 'Nothing in the repository links to `docs/v1`, but other sites may.',
    candidates: [
      { label: 'Keep the folder, with a notice on each page', confidence: 0.3 },
      { label: 'Redirect it to the current docs', confidence: 0.1 },
    ],
  })
}

/** A payment, which the demo's team lets no single person approve. */
const refund: Scene = async ({ cast }) => {
  const { use, say } = await cast({ name: 'Support agent' })
  const input = z.object({ order: z.string(), amount: z.number().positive(), currency: z.enum(['EUR', 'USD']) })
  const more = {
    required_authority: ['payment.send'],
    input_schema: z.toJSONSchema(input),
    context: 'The order was charged twice.',
    // Last in the inbox, so that a newcomer starts with something that they can settle alone.
    urgency: 'low' as const,
  }
  if (await use('refund', { order: 'A-20931', amount: 148.5, currency: 'EUR' }, more))
    say('Two people agreed to the refund.')
}

const RETIRE_FLAG: Block = {
  id: 'retire',
  trigger: 'on-confirmation',
  phase: 'code-removed',
  phase_kind: 'pre_side_effect',
  title: 'Retire the flag new-checkout?',
  description: 'It has been on for everyone for 60 days, and no code reads it any more.',
  confirmation_record: { proposed_action: 'delete-flag', target_resource: 'new-checkout' },
  fields: [{ id: 'unused', type: 'confirm', label: 'Is it certain that no other service reads it?', required: true }],
}

/** A skill's confirmation, which lets one exact call through the gate. */
const skill: Scene = async ({ cast }) => {
  const { beckon, shell, say } = await cast({ name: 'Flag agent' })
  const command = 'rm flags/new-checkout.json'
  const action = { tool: 'shell', args: { command } }
  const { authorized } = await beckon.interact({
    skill: { id: 'retire-flag', version: '1.2' },
    block: RETIRE_FLAG,
    action,
  })
  if (authorized) await shell(command)
  else say('The skill stops, and the flag stays.')
}

export const SCENES: Scene[] = [staging, tidy, refund, skill]
