import { z } from 'zod'
import { createGrant } from '../../contract/grants.ts'
import type { Block } from '../../contract/skills.ts'
import type { Stage } from './stage.ts'

/** One agent's errand. It ends when the person has dealt with all that it asks. */
export type Scene = (stage: Stage) => Promise<void>

const releasePlan = z.object({
  version: z.enum(['2.4.1', '2.5.0', '3.0.0']).meta({ title: 'Version' }),
  headline: z.string().min(1).max(80).meta({ title: 'Headline', description: 'The first line of the release notes.' }),
  announce: z.array(z.enum(['changelog', 'blog', 'newsletter'])).meta({ title: 'Announce in', uniqueItems: true }),
  canary_percent: z.int().min(0).max(100).default(10).meta({ title: 'Canary share, in percent' }),
})

/** A form, then steps under a grant, then a push that asks. */
const release: Scene = async ({ admin, cast }) => {
  const { id, beckon, say, shell } = await cast({ name: 'Release agent' }, 'release-2026')
  await admin(createGrant, { body: { agent_id: id, scopes: ['shell.exec:npm', 'git.commit'], lasts: 'standing' } })
  for (const command of ['git log --oneline v2.4.0..HEAD', 'npm test', 'npm run build']) await shell(command)
  const plan = await beckon.ask({
    dimension: 'capabilities',
    question: 'How should we release the checkout changes?',
    context:
      'There are **14 commits** since 2.4.0.\n\n- Saved baskets are new.\n- `GET /cart` gains a field, and loses none.\n- All tests pass.',
    topic: 'releases',
    schema: releasePlan,
  })
  if (plan.status !== 'answered') return say('Then there is no release today.')
  const { version, headline } = plan.value
  say(`I prepare ${version}: ${headline}`)
  await shell(`git commit -am "Release ${version}" && git tag v${version}`)
  if (await shell(`git push origin main v${version}`)) await shell('npm publish --access public')
}

const DIFF = `@@ -12,5 +12,6 @@ export function total(lines: Line[]): number {
   let sum = 0
-  for (const line of lines) sum += line.price * line.count
-  return sum
+  // Whole cents, so that 0.1 + 0.2 never reaches an invoice.
+  for (const line of lines) sum += Math.round(line.price * 100) * line.count
+  return sum / 100
 }`

/** Three red runs put the agent on manual, where even an edit is shown first. */
const repair: Scene = async ({ cast }) => {
  const { use, shell, say } = await cast({ name: 'Repair agent', level: 'auto', pinned: false }, 'fix-rounding')
  for (const total of ['30.299999', '30.300001', '30.29'])
    await shell('npx vitest run cart', { error: `cart.test.ts: expected ${total} to be 30.3` })
  if (await use('edit_files', { changes: [{ path: 'src/cart.ts', diff: DIFF }] }))
    say('The total is now summed in cents.')
}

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
  const first = await cast({ name: 'Infra agent' }, 'staging-setup')
  const region = await first.beckon.ask(question)
  if (region.status !== 'answered') return first.say('I leave staging as it is.')
  first.say(`Staging goes to ${region.value}.`)
  const second = await cast({ name: 'Load-test agent' }, 'load-test')
  const again = await second.beckon.ask(question)
  if (again.provenance.source === 'memory') second.say(`I knew ${again.value} from your kept answer.`)
  await first.beckon.ask({
    question: 'Sign in to the cloud console, then confirm here',
    url: 'https://console.example.com/login',
  })
}

/** Work on the level summary, reviewed afterwards; and a delete that the agent is unsure of. */
const tidy: Scene = async ({ cast }) => {
  const { beckon, shell } = await cast({ name: 'Docs agent', level: 'summary' }, 'docs-refresh')
  for (const command of ['npm install typedoc', 'npx typedoc src', 'git commit -am "Refresh the API docs"'])
    await shell(command)
  await beckon.endSession()
  await shell('rm -r docs/v1', {
    session: 'docs-cleanup',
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
  const { use, say } = await cast({ name: 'Support agent' }, 'ticket-5812')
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
  const { beckon, shell, say } = await cast({ name: 'Flag agent' }, 'retire-flag')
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

export const SCENES: Scene[] = [release, repair, staging, tidy, refund, skill]
