import { escalate } from '../../../core/decisions/moves.ts'
import type { Context } from '../../context.ts'
import { Prisma } from '../../db/prisma/client.ts'
import { SYSTEM } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import { WITH_AGENT } from '../records/request.ts'
import { type Tx, transact } from '../transaction.ts'
import { reassign } from './reroute.ts'
import { placedOf } from './waiting.ts'

const BATCH = 100

const mayEscalate = (now: Date): Prisma.Sql => Prisma.sql`
  FROM requests WHERE settled_at IS NULL AND expires_at > ${now}
    AND (escalation_ended_at IS NULL OR escalation_ended_at < routed_at)`

async function escalateBatch(tx: Tx): Promise<number> {
  const due = await tx.sql<{ id: string }>`
    SELECT id ${mayEscalate(tx.now)}
      AND routed_at <= ${tx.now}::timestamptz - (SELECT make_interval(secs => escalate_after_seconds) FROM team)
    LIMIT ${BATCH} FOR NO KEY UPDATE SKIP LOCKED`
  if (due.length === 0) return 0
  const people = await loadColleagues(tx.sql)
  const rows = await tx.db.request.findMany({ where: { id: { in: due.map(({ id }) => id) } }, include: WITH_AGENT })
  for (const row of rows) {
    const { to, last } = escalate(placedOf(row), people, tx.now)
    if (to) await reassign(tx, row, to, { type: 'request.escalated', actor: SYSTEM })
    if (last) await tx.db.request.update({ where: { id: row.id }, data: { escalationEndedAt: tx.now } })
  }
  return rows.length
}

/** Moves overdue requests on to the next qualified person, and after them to the admins. Returns when the next is due. */
export async function escalateUnanswered(ctx: Context): Promise<Date | null | undefined> {
  for (let more = true; more && !ctx.stopping.aborted; ) more = (await transact(ctx, escalateBatch)) === BATCH
  const [next] = await ctx.sql<{ at: Date | null }>`
    SELECT min(routed_at) + (SELECT make_interval(secs => escalate_after_seconds) FROM team) AS at ${mayEscalate(ctx.now())}`
  return next?.at
}
