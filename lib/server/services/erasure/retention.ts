import { setImmediate as letOthersRun } from 'node:timers/promises'
import { DAY_MS, ERASED, MINUTE_MS } from '../../../contract/common.ts'
import type { Context } from '../../context.ts'
import { Prisma } from '../../db/prisma/client.ts'
import { SYSTEM } from '../actor.ts'
import { settleOverdue } from '../asking/expire.ts'
import { lockTrail, sealEvents } from '../audit/seal.ts'
import { indexEvents } from '../audit/search.ts'
import { lockTeam } from '../team/settings.ts'
import { type AgentTx, lockAllAgents, transact } from '../transaction.ts'
import { eraseCalls } from './calls.ts'
import { eraseEvents } from './events.ts'
import { eraseSettled } from './requests.ts'

/** Every agent waits for a slice. Each call and each settled request has an event, so this bounds them too. */
const SLICE_EVENTS = 50
/** So that the trail records the erasure of calls once an hour, and not all the time. */
const STEP_MS = 60 * MINUTE_MS

/** What is older than this is due. Null if nothing more is. */
async function readDue(db: AgentTx['db'], now: Date): Promise<{ from: Date; cutoff: Date } | null> {
  const { retentionDays, erasedBefore } = await db.team.findFirstOrThrow()
  if (retentionDays === null) return null
  const cutoff = new Date(Math.floor((now.getTime() - retentionDays * DAY_MS) / STEP_MS) * STEP_MS)
  const from = erasedBefore ?? new Date(0)
  return from < cutoff ? { from, cutoff } : null
}

/** Erases the oldest slice that is due. Returns where it ended and how many events lost their text apart from any request. */
async function eraseSlice(tx: AgentTx): Promise<{ to: Date; events: number } | null> {
  await lockTrail(tx.sql)
  const due = await readDue(tx.db, tx.now)
  if (!due) return null
  const { from, cutoff } = due
  const [next] = await tx.sql<{ at: Date }>`
    SELECT at FROM audit_events WHERE at > ${from} AND at < ${cutoff} ORDER BY at OFFSET ${SLICE_EVENTS} LIMIT 1`
  const to = next?.at ?? cutoff
  const within = { gte: from, lt: to }
  const settled = await tx.db.request.findMany({ where: { settledAt: within, erasedAt: null, kind: { not: 'turn' } } })
  for (const row of settled) await eraseSettled(tx, SYSTEM, row, 'retention')

  // Whatever belongs to a request that is not yet due goes with that request.
  const OR = [{ requestId: null }, { request: { erasedAt: { not: null } } }]
  await eraseCalls(tx, await tx.db.call.findMany({ where: { createdAt: within, summary: { not: ERASED }, OR } }))
  const { erased } = await eraseEvents(
    tx,
    Prisma.sql`e.at >= ${from} AND e.at < ${to}
      AND (e.request_id IS NULL OR (SELECT erased_at IS NOT NULL FROM requests WHERE id = e.request_id))`,
  )
  await tx.db.team.updateMany({ data: { erasedBefore: to } })
  return { to, events: erased }
}

/** Erases the requests that were settled, and the calls that were made, longer ago than the team keeps them. */
export async function applyRetention(ctx: Context): Promise<void> {
  if (!(await readDue(ctx.db, ctx.now()))) return
  // An expiry is dated by its deadline, so it must be written before that time is passed.
  await settleOverdue(ctx)
  await sealEvents(ctx)
  await indexEvents(ctx)
  while (!ctx.stopping.aborted) {
    const more = await transact(ctx, async (tx) => {
      await lockTeam(tx)
      const slice = await eraseSlice(await lockAllAgents(tx))
      if (slice?.events)
        tx.audit({ type: 'call.erased', actor: SYSTEM, data: { before: slice.to.toISOString(), events: slice.events } })
      return slice !== null
    })
    if (!more) return
    await letOthersRun()
  }
}
