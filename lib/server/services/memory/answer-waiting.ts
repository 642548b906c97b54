import { stringifyJson } from '../../../contract/json.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import { SYSTEM } from '../actor.ts'
import { bodyOf, findingsOf, WITH_AGENT } from '../records/request.ts'
import { settle } from '../requests/settle.ts'
import type { Tx } from '../transaction.ts'
import { keyOfQuestion, recallAnswer } from './recall.ts'

/** Gives an answer that was just kept or changed to the questions that are already waiting for it, and counts them. */
export async function answerWaiting(tx: Tx, matchKey: string): Promise<number> {
  let answered = 0
  const where = { kind: 'question', dimension: 'information', ...openAt(tx.now) } as const
  for (const row of await tx.db.request.findMany({ where, include: WITH_AGENT })) {
    const body = bodyOf(row)
    if (keyOfQuestion(body) !== matchKey) continue
    // Someone who is answering it just now may be waiting to keep their answer, so to wait for them could deadlock.
    const locked = await tx.sql`
      SELECT 1 FROM requests WHERE id = ${row.id} AND settled_at IS NULL AND expires_at > ${tx.ctx.now()}
      FOR NO KEY UPDATE SKIP LOCKED`
    if (locked.length === 0) continue
    const { settlement, why } = await recallAnswer(tx, body)
    const findings = stringifyJson({ ...findingsOf(row), why })
    if (findings !== row.findings) {
      await tx.db.request.update({ where: { id: row.id }, data: { findings } })
      tx.notify('request', row.id, row.agentId)
    }
    if (settlement && (await settle(tx, SYSTEM, row, settlement))) answered += 1
  }
  return answered
}
