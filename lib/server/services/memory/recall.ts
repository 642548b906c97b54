import type { Named } from '../../../contract/common.ts'
import { parseJson, stringifyJson } from '../../../contract/json.ts'
import type { NewRequest } from '../../../contract/requests.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import { answerSchema } from '../../../core/forms/answer-schema.ts'
import { SYSTEM } from '../actor.ts'
import { bodyOf, findingsOf, WITH_AGENT } from '../records/request.ts'
import type { Settlement } from '../requests/result.ts'
import { settle } from '../requests/settle.ts'
import { checkValue } from '../schema-checks.ts'
import type { Tx } from '../transaction.ts'
import { readingsOf } from './readings.ts'
import { matchKey, unexpired, WITH_AUTHOR } from './record.ts'

/** Only a question of information can have a kept answer, and not one that sends the person to a URL. */
const keyOfQuestion = ({ dimension, topic, question, url }: NewRequest): string | null =>
  dimension === 'information' && topic && !url ? matchKey(topic, question) : null

const misfit = (author: Named): string =>
  `The answer that ${author.name} kept does not fit what this question accepts, so it was not used.`

/** How the kept answer settles this question, which counts as a use; or else why it does not, if there is one. */
export async function recallAnswer(tx: Tx, body: NewRequest): Promise<{ settlement?: Settlement; why?: string }> {
  const key = keyOfQuestion(body)
  const row =
    key && (await tx.db.memory.findFirst({ where: { matchKey: key, ...unexpired(tx.now) }, include: WITH_AUTHOR }))
  if (!row) return {}
  const schema = answerSchema(body)
  const readings = readingsOf(parseJson(row.value), schema)
  // Queued under the kept answer's id, since a transaction must not wait behind all of the agent's other checks.
  const problems = await Promise.all(readings.map((each) => checkValue(row.id, schema, each)))
  const value = readings.find((_, at) => problems[at]?.length === 0)
  if (value === undefined) return { why: misfit(row.author) }
  // A person may have changed or forgotten it since the read; the question then goes to a person.
  const { count } = await tx.db.memory.updateMany({
    where: { id: row.id, updatedAt: row.updatedAt },
    data: { hits: { increment: 1 } },
  })
  if (count === 0) return {}
  tx.notify('memory', row.id)
  const infoUpdates = [{ kind: row.kind, key: body.topic ?? row.topic, value }]
  return { settlement: { status: 'answered', source: 'memory', by: row.author, value, infoUpdates } }
}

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
