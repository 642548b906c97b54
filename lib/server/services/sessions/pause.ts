import { BeckonError } from '../../../contract/errors.ts'
import type { Session } from '../../../contract/sessions.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { findSession, isLive } from '../records/session.ts'
import { withAgentLock } from '../transaction.ts'
import { addEntry } from './entries.ts'
import { getSession } from './list.ts'

const RESUMED = 'This session was paused, and has been resumed. Carry on from the call that was refused.'

/** Any member may pause. The owner or an admin resumes, and only an admin undoes another admin's pause. */
export async function setPaused(ctx: Context, actor: PersonActor, id: string, paused: boolean): Promise<Session> {
  requireMember(actor)
  const { agentId } = await findSession(ctx.db, actor, id)
  await withAgentLock(ctx, agentId, async (tx) => {
    const session = await findSession(tx.db, actor, id)
    if (!isLive(session, tx.now)) throw new BeckonError('conflict', 'This session has ended.')
    const isAdmin = actor.role === 'admin'
    const adminPaused = paused && (isAdmin || session.adminPaused)
    if (paused === session.paused && adminPaused === session.adminPaused) return
    if (!paused && !isAdmin && (session.adminPaused || session.agent.ownerId !== actor.id)) {
      const who = session.adminPaused ? 'An admin paused this session, so only an admin' : 'Only its owner or an admin'
      throw new BeckonError('forbidden', `${who} can resume it.`)
    }
    await tx.db.session.update({ where: { id }, data: { paused, adminPaused } })
    tx.audit({ type: paused ? 'session.paused' : 'session.resumed', actor, agentId, session: session.name })
    tx.notify('session', id, agentId)
    if (paused) return
    const last = await tx.db.call.findFirst({ where: { sessionId: id }, orderBy: { id: 'desc' } })
    const told = last && (await tx.db.sessionEntry.count({ where: { sessionId: id, idempotencyKey: last.id } })) > 0
    if (last?.rule === 'paused' && !told)
      await addEntry(tx, session, { kind: 'notice', text: RESUMED, idempotencyKey: last.id })
  })
  return getSession(ctx, actor, id)
}
