import { ONCE_SECONDS } from '../../../core/decisions/grant-terms.ts'
import type { Context } from '../../context.ts'
import type { Request, Session } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import { bodyOf } from '../records/request.ts'

/** A runner that is still there takes its decision well within this. */
const COLLECT_MS = 5000

function noticeOf(row: Request): string {
  if (row.kind === 'call') return approvalNotice(row)
  const what = row.kind === 'plan' ? 'decided on your plan' : `answered your question "${bodyOf(row).question}"`
  return (
    `${row.settledByName ?? 'Its timeout'} ${what} after your turn had ended. To get the answer, make exactly the ` +
    `same call again, or if you asked with human_ask, call human_wait for ${row.id}.`
  )
}

/** The plans and questions that a session left open when it ended its turn. */
function leftOpen(ctx: Context, { id, finishedAt }: Session): Promise<Request[]> | Request[] {
  if (finishedAt === null) return []
  return ctx.db.request.findMany({
    where: {
      sessionId: id,
      kind: { in: ['plan', 'question'] },
      createdAt: { lte: finishedAt },
      OR: [{ settledAt: null }, { status: { in: ['answered', 'denied'] }, settledAt: { gt: finishedAt } }],
    },
  })
}

const approvalNotice = (row: Request): string =>
  `${row.settledByName ?? 'Its timeout'} approved a call after you had stopped waiting for it: ${bodyOf(row).question}\n` +
  'It has not run. If it is still needed, make exactly the same call again, and carry on.'

interface LateApprovals {
  /** The requests whose approval no call has taken up. Each has a notice. */
  lateIds: string[]
  /** Those that may yet become so. */
  pendingIds: string[]
  /** When one that was just approved will count as late. */
  nextAt: number
}

/** Queues a notice, once, for each approval or answer that came when nobody was waiting for it. */
export async function noticeLateApprovals(ctx: Context, session: Session): Promise<LateApprovals> {
  const now = ctx.now()
  const calls = await ctx.db.request.findMany({
    where: {
      sessionId: session.id,
      kind: 'call',
      OR: [
        { settledAt: null },
        {
          status: 'approved',
          settledAt: { gt: new Date(now.getTime() - ONCE_SECONDS * 1000) },
          calls: { every: { decision: 'pending' } },
          grants: { none: { OR: [{ actionAdmitted: true }, { endedAt: { not: null } }, { expiresAt: { lte: now } }] } },
        },
      ],
    },
  })
  const rows = [...calls, ...(await leftOpen(ctx, session))]
  const lateFrom = ({ settledAt, awaitedUntil }: Request): number =>
    settledAt ? Math.min(settledAt.getTime() + COLLECT_MS, awaitedUntil?.getTime() ?? 0) : Infinity
  const late = rows.filter((row) => lateFrom(row) <= now.getTime())
  if (late.length > 0) {
    const notice = { kind: 'notice', sessionId: session.id, createdAt: now } as const
    // A request has one entry at most, and a plan's is its text.
    const keyOf = ({ id, kind }: Request): object => (kind === 'plan' ? { idempotencyKey: id } : { requestId: id })
    const told = await ctx.db.sessionEntry.findMany({ where: { kind: 'notice', sessionId: session.id } })
    const untold = late.filter(({ id }) => !told.some(({ idempotencyKey }) => idempotencyKey === id))
    const data = untold.map((row) => ({ ...notice, ...keyOf(row), id: newId('ent'), text: noticeOf(row) }))
    const { count } = await ctx.db.sessionEntry.createMany({ data, skipDuplicates: true })
    if (count > 0) ctx.notify('session', session.id, session.agentId)
  }
  return {
    lateIds: late.map(({ id }) => id),
    pendingIds: rows.filter(({ settledAt }) => settledAt === null).map(({ id }) => id),
    nextAt: Math.min(...rows.filter((row) => !late.includes(row)).map(lateFrom)),
  }
}
