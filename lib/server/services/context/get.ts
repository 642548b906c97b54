import { type AgentContext, type ContextQuery, DEFAULT_SKELETON } from '../../../contract/context.ts'
import { canAct } from '../../../core/decisions/approvers.ts'
import { highRiskScopes } from '../../../core/decisions/grant-exceptions.ts'
import { buildPrompt } from '../../../core/prompt/build.ts'
import type { Context } from '../../context.ts'
import type { AgentActor } from '../actor.ts'
import { describeGrants } from '../grants/list.ts'
import { leadingMemories } from '../memory/list.ts'
import { presentPerson } from '../people/read.ts'
import { activeAt, GRANT_DETAILS } from '../records/grant.ts'
import { levelOf, liveAt, UNNAMED } from '../records/session.ts'

/** About as many as the shortest entries would need to fill the prompt. */
const MEMORIES_LOADED = 100

/** What a runner gives its model. It changes nothing, and starts no session. */
export async function getContext(ctx: Context, actor: AgentActor, query: ContextQuery): Promise<AgentContext> {
  const { session, skeleton = DEFAULT_SKELETON } = query
  const now = ctx.now()
  const inSession = { OR: [{ sessionId: null }, ...(session ? [{ session: { name: session } }] : [])] }
  const [agent, team, held, kept] = await Promise.all([
    ctx.db.agent.findUniqueOrThrow({
      where: { id: actor.id },
      include: { team: true, sessions: { where: { name: session ?? UNNAMED, ...liveAt(now) } } },
    }),
    ctx.db.person.findMany({ orderBy: { id: 'asc' } }),
    ctx.db.grant.findMany({
      where: { agentId: actor.id, AND: [activeAt(ctx.db, now), inSession] },
      include: GRANT_DETAILS,
      orderBy: { id: 'desc' },
    }),
    leadingMemories(ctx, MEMORIES_LOADED),
  ])
  const people = team
    .filter(canAct)
    .sort((a, b) => Number(b.id === agent.ownerId) - Number(a.id === agent.ownerId))
    .map((row) => {
      const { id, name, email, capabilities, information, authority } = presentPerson(row, now)
      return { id, name, email, capabilities, information, authority }
    })
  // A runner opens its sandbox to the ports and hosts that it finds here, without asking the gate.
  const holding = held.flatMap((grant) => {
    const barred = grant.lacksPasskey ? highRiskScopes(grant.scopes) : []
    const scopes = grant.scopes.filter((scope) => !barred.includes(scope))
    return barred.length > 0 && scopes.length === 0 ? [] : { ...grant, scopes }
  })
  const grants = await describeGrants(ctx.db, holding, now)
  const shared = { people, level: levelOf(agent, agent.sessions[0]), grants }
  const paused = agent.paused || agent.team.paused || agent.sessions.some((each) => each.paused)
  const prompt = buildPrompt(skeleton, { ...shared, paused, session, memories: kept.memories, memoryCount: kept.count })
  return { ...shared, prompt }
}
