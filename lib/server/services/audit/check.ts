import { createLocalJWKSet } from 'jose'
import type { ChainCheck } from '../../../contract/audit.ts'
import { GENESIS } from '../../../core/proof/chain.ts'
import { TrailChecker } from '../../../core/proof/trail-checker.ts'
import type { Context } from '../../context.ts'
import { readKeySet } from '../signing-keys.ts'
import { readChain } from './read-chain.ts'
import { readHead } from './seal.ts'

/** A check runs from checkpoint to checkpoint, so it takes in at least this many. */
const NEWEST_EVENTS = 50
const EVENTS_AT_A_TIME = 2000

/** Verifies one stretch of the stored chain, exactly as `beckon verify` would its export. */
export async function checkChain(ctx: Context, after: number | undefined): Promise<ChainCheck> {
  const { db, sql } = ctx
  const head = await readHead(sql)
  const wanted = after ?? Math.max(0, head.seq - NEWEST_EVENTS)
  const [before, beyond, unsealed, keys] = await Promise.all([
    db.auditCheckpoint.findFirst({ where: { seq: { lte: Math.min(wanted, head.seq) } }, orderBy: { seq: 'desc' } }),
    db.auditCheckpoint.findFirst({
      where: { seq: { gte: wanted + EVENTS_AT_A_TIME, lte: head.seq } },
      orderBy: { seq: 'asc' },
    }),
    sql<{ at: Date }>`SELECT at FROM audit_events WHERE seq IS NULL ORDER BY at LIMIT 1`,
    readKeySet(ctx),
  ])
  const start = before ? { seq: Number(before.seq), hash: before.hash } : GENESIS
  const to = Number(beyond?.seq ?? head.seq)
  const checker = new TrailChecker(createLocalJWKSet(keys), start)
  for await (const lines of readChain(sql, start.seq, to)) {
    for (const line of lines) if (!checker.done) await checker.add(line)
    if (checker.done) break
  }
  const fault = checker.finish('part')
  return {
    ok: fault === null,
    from: start.seq + 1,
    to,
    sealed: head.seq,
    unsealed_since: unsealed[0]?.at.toISOString() ?? null,
    fault: fault && { seq: fault.seq, problem: fault.problem },
  }
}
