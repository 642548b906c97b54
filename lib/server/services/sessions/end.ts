import { invalidField } from '../../../contract/errors.ts'
import type { Context } from '../../context.ts'
import type { Session } from '../../db/prisma/client.ts'
import { type Actor, type ActorOrSystem, requireMember, SYSTEM, visibleTo } from '../actor.ts'
import { endGrants } from '../grants/end.ts'
import { withdrawRestore } from '../levels/set.ts'
import { raiseSummary } from '../levels/summary.ts'
import { SCOPED_KINDS } from '../records/request.ts'
import { idleBefore, isLive, spellingsOf, UNNAMED } from '../records/session.ts'
import { OWNERS_KINDS } from '../records/session-words.ts'
import { withdrawRequests } from '../requests/settle.ts'
import { type AgentTx, withAgentLock } from '../transaction.ts'

/** Ends its grants and what it was waiting to do, and puts its unseen steps to a person. Its questions stay. */
export async function closeSession(
  tx: AgentTx,
  actor: ActorOrSystem,
  session: Session,
  reason: 'told' | 'idle' | 'key_revoked',
): Promise<void> {
  await tx.db.session.update({ where: { id: session.id }, data: { endedAt: tx.now } })
  await endGrants(tx, actor, { agentId: session.agentId, sessionId: session.id }, 'session_ended')
  const waiting = { agentId: session.agentId, sessionId: session.id, kind: { in: [...SCOPED_KINDS, ...OWNERS_KINDS] } }
  await withdrawRequests(tx, actor, waiting, 'Its session ended.')
  if (session.level) await withdrawRestore(tx, session.agentId, session, 'Its session ended.')
  if (session.name !== UNNAMED)
    tx.audit({ type: 'session.ended', actor, agentId: session.agentId, session: session.name, data: { reason } })
  tx.notify('session', session.id, session.agentId)
  if (session.unreviewedSteps > 0) await raiseSummary(tx, session, 'The session ended.')
}

export async function endSession(
  ctx: Context,
  actor: Actor,
  { session: name, agent_id }: { session: string; agent_id?: string | undefined },
): Promise<{ ended: boolean }> {
  if (actor.type === 'person') requireMember(actor)
  const where = { name: { in: spellingsOf(name) }, endedAt: null, ...visibleTo(actor, agent_id) }
  const [found, another] = await ctx.db.session.findMany({ where, select: { agentId: true }, distinct: 'agentId' })
  if (another) throw invalidField('agent_id', 'Several agents have a session of that name. Say which agent.')
  if (!found) return { ended: false }
  return withAgentLock(ctx, found.agentId, async (tx) => {
    const sessions = await tx.db.session.findMany({ where: { ...where, ...found } })
    for (const session of sessions) await closeSession(tx, actor, session, 'told')
    // Only a runner that reports its prompts can show that a person has taken the session up again.
    const steered = { id: { in: sessions.map(({ id }) => id) }, entries: { some: { kind: 'prompt' } } } as const
    if (actor.type === 'person') await tx.db.session.updateMany({ where: steered, data: { stopped: true } })
    return { ended: sessions.length > 0 }
  })
}

export async function endIdleSessions(ctx: Context): Promise<void> {
  const where = { endedAt: null, lastSeenAt: { lte: idleBefore(ctx.now()) } }
  for (const { id, agentId } of await ctx.db.session.findMany({ where, take: 500 })) {
    await withAgentLock(ctx, agentId, async (tx) => {
      const session = await tx.db.session.findFirst({ where: { id, endedAt: null } })
      if (session && !isLive(session, tx.now)) await closeSession(tx, SYSTEM, session, 'idle')
    })
  }
}
