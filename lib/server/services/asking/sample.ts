import type { BeckonRequest, NewRequest } from '../../../contract/requests.ts'
import type { Context } from '../../context.ts'
import type { PersonActor } from '../actor.ts'
import { insertAgent } from '../agents/create.ts'
import { findRequest } from '../records/request.ts'
import { presentOne } from '../requests/present.ts'
import { transact } from '../transaction.ts'
import { createRequest } from './create.ts'

const SAMPLE_AGENT = 'Sample agent'

const SAMPLE: NewRequest = {
  dimension: 'capabilities',
  question: 'Which name should the new command have?',
  context:
    'This is a sample. A real agent would be waiting now, and would go on with your answer as soon as you send it.\n\nThe command removes build output and caches.',
  options: [
    { value: 'clean', label: 'clean', description: 'What make and cargo call it.' },
    { value: 'reset', label: 'reset', description: 'Clear, but easily mistaken for git reset.' },
    { value: 'prune', label: 'prune', description: 'What docker calls it.' },
  ],
  timeout_ms: 3_600_000,
}

/** Lets a newcomer answer something before any agent is connected. The asking agent has no key. */
export async function sendTestRequest(ctx: Context, actor: PersonActor): Promise<BeckonRequest> {
  const id = await transact(ctx, async (tx) => {
    const existing = await tx.db.agent.findFirst({ where: { ownerId: actor.id, name: SAMPLE_AGENT, keyHash: null } })
    return existing?.id ?? insertAgent(tx, actor, { name: SAMPLE_AGENT }, null)
  })
  const request = await createRequest(ctx, { type: 'agent', id, name: SAMPLE_AGENT }, SAMPLE, { join: true })
  return presentOne(ctx, actor, await findRequest(ctx.sql, actor, request.id))
}
