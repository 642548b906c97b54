import { notFound } from '../../../contract/errors.ts'
import type { Message, Messages, SentMessage } from '../../../contract/session-operations.ts'
import type { Watch } from '../../bus.ts'
import type { Context } from '../../context.ts'
import type { Session, SessionEntry } from '../../db/prisma/client.ts'
import type { AgentActor } from '../actor.ts'
import { isLive } from '../records/session.ts'
import { keptAt } from '../records/session-words.ts'
import { awaitRequest } from '../requests/awaited.ts'
import { timeLeft } from '../requests/wait.ts'
import { withAgentLock } from '../transaction.ts'
import { noticeLateApprovals } from './late-approvals.ts'
import { presentSent } from './messages.ts'
import { touchSession } from './open.ts'
import { resumeWork } from './turns.ts'

const DELIVERED: SessionEntry['kind'][] = ['message', 'notice']
const MOST_AT_ONCE = 100

const present = ({ id, text, kind }: SessionEntry): Message =>
  kind === 'notice' ? { id, text, from: 'beckon' } : { id, text }

/** Waits until the agent has begun a session of this name, since a hook may listen before its first call. */
async function awaitSession(
  ctx: Context,
  agentId: string,
  name: string,
  left: () => number,
  abort?: AbortSignal,
): Promise<Session | null> {
  const watch = ctx.bus.watch({ topic: 'session', id: agentId })
  try {
    for (;;) {
      const session = await ctx.db.session.findFirst({ where: { agentId, name }, orderBy: { id: 'desc' } })
      if (session || left() === 0) return session
      await watch.next(left(), abort)
    }
  } finally {
    watch.close()
  }
}

/** What a live session has yet to take, and when to look again if nothing signals. */
async function readQueue(ctx: Context, session: Session, watch: Watch): Promise<{ items: Message[]; nextAt: number }> {
  const { lateIds, pendingIds, nextAt } = await noticeLateApprovals(ctx, session)
  for (const id of pendingIds) watch.add({ topic: 'request', id })
  const rows = await ctx.db.sessionEntry.findMany({
    where: {
      sessionId: session.id,
      kind: { in: DELIVERED },
      deliveredAt: null,
      // The notice of an approval that has since been used or revoked is no longer true.
      OR: [{ requestId: null }, { requestId: { in: lateIds } }],
      ...keptAt(ctx.now()),
    },
    orderBy: { id: 'asc' },
    take: MOST_AT_ONCE,
  })
  return { items: rows.map(present), nextAt }
}

/** The messages that a session has not acknowledged, as soon as there is one. A paused session's are held. */
export async function receiveMessages(
  ctx: Context,
  actor: AgentActor,
  name: string,
  seconds: number,
  abort?: AbortSignal,
): Promise<Messages> {
  const left = timeLeft(ctx, seconds, abort)
  const { id } = (await awaitSession(ctx, actor.id, name, left, abort)) ?? {}
  if (!id) return { items: [] }
  const watch = ctx.bus.watch({ topic: 'session', id })
  try {
    // A request is watched only once it has been read, so the first pass is followed by a second at once.
    for (let isFirst = true; ; isFirst = false) {
      const { requests, ...session } = await ctx.db.session.findUniqueOrThrow({
        where: { id },
        include: { requests: { where: { kind: 'turn', settledAt: null } } },
      })
      if (!isLive(session, ctx.now())) return { items: [], ended: true }
      const { items, nextAt } = session.paused ? { items: [], nextAt: Infinity } : await readQueue(ctx, session, watch)
      if (items.length > 0) return { items }
      const isLast = left() === 0
      if (isFirst && !isLast) continue
      const ms = Math.min(left(), nextAt - ctx.now().getTime())
      const [card] = requests
      if (card && !abort?.aborted) await awaitRequest(ctx, card, watch, ms, abort)
      else if (!isLast) await watch.next(ms, abort)
      if (isLast) return { items }
    }
  } finally {
    watch.close()
  }
}

/** Of several receivers only one is told that it was first, even if it has to ask again. */
export function acknowledgeMessage(
  ctx: Context,
  actor: AgentActor,
  id: string,
  receiver?: string,
): Promise<SentMessage & { first: boolean }> {
  return withAgentLock(ctx, actor, async (tx) => {
    const where = { id, kind: { in: DELIVERED }, session: { agentId: actor.id } }
    const found = await tx.db.sessionEntry.findFirst({ where, include: { session: true } })
    if (!found) throw notFound('message', id)
    if (found.deliveredAt) return { ...presentSent(found), first: found.receiver === receiver }
    const taken = await tx.db.sessionEntry.update({ where: { id }, data: { deliveredAt: tx.now, receiver } })
    if (isLive(found.session, tx.now)) await resumeWork(tx, await touchSession(tx, found.session))
    tx.notify('session', found.sessionId, actor.id)
    return { ...presentSent(taken), first: true }
  })
}
