import { BeckonError } from '../../../contract/errors.ts'
import type { Session } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import { type ActorOrSystem, SYSTEM } from '../actor.ts'
import { isLive, rootOf, UNNAMED } from '../records/session.ts'
import type { AgentTx } from '../transaction.ts'
import { closeSession } from './end.ts'

/** Activity is written at most this often; twelve idle hours need no finer grain. */
const TOUCH_MS = 60_000

interface Use {
  agent: { id: string; epoch: number }
  name: string
  cwd?: string | undefined
  /** The unended session of that name, when the caller has looked it up already. */
  found?: Session | null
}

export const STOPPED =
  'A person ended this session. Stop, and end your turn. The next prompt that is typed begins another.'

/** The session of this name that a person ended, until the next prompt. Else the agent's next call would undo that. */
export const findStopped = (tx: AgentTx, agentId: string, name: string): Promise<Session | null> =>
  tx.db.session.findFirst({ where: { agentId, name, stopped: true } })

/** The live session of this name, begun now if there is none. */
export async function openSession(
  tx: AgentTx,
  actor: ActorOrSystem,
  { agent, name, cwd, found }: Use,
): Promise<Session> {
  const session =
    found === undefined ? await tx.db.session.findFirst({ where: { agentId: agent.id, name, endedAt: null } }) : found
  if (session && isLive(session, tx.now)) return touchSession(tx, session, cwd)
  if (session) await closeSession(tx, SYSTEM, session, 'idle')
  const root = name === UNNAMED ? undefined : cwd
  // Ending a paused session must not be a way to resume it.
  const last = await tx.db.session.findFirst({
    where: { agentId: agent.id, name },
    select: { paused: true, adminPaused: true, stopped: true },
    orderBy: { id: 'desc' },
  })
  if (last?.stopped) throw new BeckonError('conflict', STOPPED)
  const begun = await tx.db.session.create({
    data: {
      id: newId('ses'),
      agentId: agent.id,
      name,
      root,
      epoch: agent.epoch,
      startedAt: tx.now,
      lastSeenAt: tx.now,
      ...last,
    },
  })
  if (name !== UNNAMED)
    tx.audit({ type: 'session.started', actor, agentId: agent.id, session: name, data: { root: rootOf(begun) } })
  tx.notify('session', begun.id, agent.id)
  return begun
}

export async function touchSession(tx: AgentTx, session: Session, cwd?: string): Promise<Session> {
  const root = session.name === UNNAMED ? null : (session.root ?? cwd ?? null)
  if (root === session.root && tx.now.getTime() - session.lastSeenAt.getTime() < TOUCH_MS) return session
  tx.notify('session', session.id, session.agentId)
  return tx.db.session.update({ where: { id: session.id }, data: { root, lastSeenAt: tx.now } })
}
