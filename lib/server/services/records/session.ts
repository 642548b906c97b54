import { type Level, stricterLevel } from '../../../contract/common.ts'
import { notFound } from '../../../contract/errors.ts'
import { NO_STREAKS, type Streaks } from '../../../core/decisions/levels.ts'
import { sessionRoot } from '../../../core/scopes/paths.ts'
import type { Db } from '../../db/database.ts'
import type { Session } from '../../db/prisma/client.ts'
import { type Actor, visibleTo } from '../actor.ts'

const IDLE_MS = 12 * 3_600_000

/** Calls that name no session are counted in a session of this name, which holds no grants and has no root. */
export const UNNAMED = ''

/** The names that a person or a filter may mean by `name`. Older sessions keep theirs as it was typed. */
export const spellingsOf = (name: string): string[] => [...new Set([name, name.trim().normalize() || name])]

/** A session last seen before this has ended, whether or not the sweep has written that yet. */
export const idleBefore = (now: Date): Date => new Date(now.getTime() - IDLE_MS)

export const idleEnd = ({ lastSeenAt }: Pick<Session, 'lastSeenAt'>): Date => new Date(lastSeenAt.getTime() + IDLE_MS)

export const isLive = (session: Pick<Session, 'endedAt' | 'lastSeenAt'>, now: Date): boolean =>
  session.endedAt === null && session.lastSeenAt > idleBefore(now)

export const liveAt = (now: Date): { endedAt: null; lastSeenAt: { gt: Date } } => ({
  endedAt: null,
  lastSeenAt: { gt: idleBefore(now) },
})

/** The column `root` holds the first `cwd` seen, even `/` or a home, so that a later one cannot become the root. */
export function rootOf(session: Pick<Session, 'name' | 'root'> | null, cwd?: string): string | null {
  return sessionRoot(session && session.name !== UNNAMED ? (session.root ?? cwd) : cwd)
}

/** The level that holds in a session: its agent's, unless a trigger has tightened that session alone. */
export const levelOf = (agent: { level: Level }, session: Pick<Session, 'level'> | null | undefined): Level =>
  stricterLevel(agent.level, session?.level ?? agent.level)

export function streaksOf(session: Session | null, agent: { epoch: number }): Streaks {
  if (session?.epoch !== agent.epoch) return NO_STREAKS
  const { successes, failures, recentErrors } = session
  return { successes, failures, recentErrors, recentCalls: session.recentCalls as Streaks['recentCalls'] }
}

/** A named session, live or ended. */
export async function findSession(
  db: Db,
  actor: Actor,
  id: string,
): Promise<Session & { agent: { id: string; ownerId: string } }> {
  const session = await db.session.findFirst({
    where: { id, ...visibleTo(actor), name: { not: UNNAMED } },
    include: { agent: { select: { id: true, ownerId: true } } },
  })
  if (!session) throw notFound('session', id)
  return session
}
