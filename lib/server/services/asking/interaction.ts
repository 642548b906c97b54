import type { NewInteraction } from '../../../contract/interactions.ts'
import type { BeckonRequest } from '../../../contract/requests.ts'
import type { Interaction } from '../../../contract/skills.ts'
import { compileInteraction } from '../../../core/skills/compile.ts'
import { interactionResult } from '../../../core/skills/result.ts'
import type { Context } from '../../context.ts'
import type { AgentActor } from '../actor.ts'
import { WITH_AGENT } from '../records/request.ts'
import { presentRequest } from '../requests/present.ts'
import { type CreateOptions, createRequest } from './create.ts'

/** The agent's own answered request, for this very block, whose resume contract still holds. */
async function findResumed(
  ctx: Context,
  agent: AgentActor,
  { resume, block_digest }: Interaction,
  tokens: string[],
): Promise<BeckonRequest | undefined> {
  if (!resume || tokens.length === 0) return undefined
  const now = ctx.now()
  const where = { id: { in: tokens }, agentId: agent.id }
  const rows = await ctx.db.request.findMany({ where, include: WITH_AGENT, orderBy: { id: 'desc' } })
  return rows
    .map((row) => presentRequest(ctx, row, now))
    .filter(({ interaction }) => interaction?.block_digest === block_digest)
    .find((request) => Date.parse(interactionResult(request, now).resume?.expires_at ?? '') > now.getTime())
}

export async function startInteraction(
  ctx: Context,
  agent: AgentActor,
  input: NewInteraction,
  options: Omit<CreateOptions, 'kind'>,
): Promise<BeckonRequest> {
  const body = compileInteraction(input)
  const resumed = await findResumed(ctx, agent, body.interaction, input.resume_tokens ?? [])
  const kind = body.interaction.confirms && 'confirmation'
  return resumed ?? createRequest(ctx, agent, body, { ...options, kind })
}
