import { TOPICS } from '../../../contract/live.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import type { Context } from '../../context.ts'
import { UNFINISHED_RESTORE } from '../../db/backup/load.ts'
import { hasTable } from '../../db/migrate.ts'
import { Prisma } from '../../db/prisma/client.ts'
import { SYSTEM } from '../actor.ts'
import { endGrants } from '../grants/end.ts'
import { closeSummary } from '../levels/summary.ts'
import { stillOpen } from '../people/links.ts'
import { lockPeople } from '../people/lock.ts'
import { holdAccess } from '../people/unconfirmed.ts'
import { WITH_AGENT } from '../records/request.ts'
import { settle, withdrawal } from '../requests/settle.ts'
import { type AgentTx, lockAllAgents, transact } from '../transaction.ts'

/** How much a restore ended. */
export interface Ended {
  grants: number
  requests: number
  /** The people, agents, tokens and channels that do not work until they are confirmed. */
  unconfirmed: number
}

const NOTHING: Ended = { grants: 0, requests: 0, unconfirmed: 0 }
const REASON =
  'Beckon was restored from a backup, which ends pending authority requests. Ask again if you still need it.'
/** Thousands of requests take longer than a transaction is allowed. */
const BATCH = 500

async function cancelAuthorityRequests(tx: AgentTx): Promise<number> {
  const where = { dimension: 'authority', ...openAt(tx.now) } as const
  const rows = await tx.db.request.findMany({ where, include: WITH_AGENT, take: BATCH })
  for (const row of rows) {
    const settled = await settle(tx, SYSTEM, row, withdrawal(SYSTEM, REASON))
    // A person may have denied it since, so the agent is tightened as if they had.
    if (settled?.kind === 'summary') await closeSummary(tx, SYSTEM, settled)
  }
  return rows.length
}

/** Runs `work` with nothing else changing authority, unless another process has finished the restore. */
function whileUnfinished<T>(ctx: Context, work: (tx: AgentTx) => Promise<T>): Promise<T | null> {
  return transact(ctx, async (tx) => {
    await lockPeople(tx)
    const locked = await lockAllAgents(tx)
    const found = await tx.sql`
      SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = ${UNFINISHED_RESTORE}`
    return found.length > 0 ? work(locked) : null
  })
}

/** Ends the authority in restored data, since it may have been spent or revoked after the backup was made. */
export async function finishRestore(ctx: Context): Promise<Ended> {
  if (!(await hasTable(ctx.database.pool, UNFINISHED_RESTORE))) return NOTHING
  let requests = 0
  for (let more = true; more; ) {
    const cancelled = (await whileUnfinished(ctx, cancelAuthorityRequests)) ?? 0
    requests += cancelled
    more = cancelled > 0
  }
  const ended = await whileUnfinished(ctx, async (tx) => {
    const grants = await endGrants(tx, SYSTEM, {}, 'revoked')
    await tx.db.signIn.deleteMany()
    await tx.db.slackCode.deleteMany()
    await tx.db.passkeyCode.deleteMany()
    await tx.db.passkeyChallenge.deleteMany()
    // They may have been delivered since, and an instruction must not arrive twice.
    await tx.db.sessionEntry.deleteMany({ where: { kind: { in: ['message', 'notice'] }, deliveredAt: null } })
    await tx.db.link.updateMany({ where: stillOpen(tx.now), data: { revokedAt: tx.now } })
    const unconfirmed = await holdAccess(tx)
    const [backup] = await tx.sql<{ backup_made_at: string }>`SELECT * FROM ${Prisma.raw(UNFINISHED_RESTORE)}`
    await tx.sql`DROP TABLE ${Prisma.raw(UNFINISHED_RESTORE)}`
    for (const topic of TOPICS) tx.notify(topic, null)
    tx.audit({
      type: 'team.restored',
      actor: SYSTEM,
      data: { ...backup, grants_ended: grants, requests_cancelled: requests, unconfirmed },
    })
    return { grants, requests, unconfirmed }
  })
  return ended ?? NOTHING
}
