import type { Named } from '../../../contract/common.ts'
import { parseJson } from '../../../contract/json.ts'
import type { NewRequest } from '../../../contract/requests.ts'
import { answerSchema } from '../../../core/forms/answer-schema.ts'
import type { Settlement } from '../requests/result.ts'
import { checkValue } from '../schema-checks.ts'
import type { Tx } from '../transaction.ts'
import { readingsOf } from './readings.ts'
import { matchKey, unexpired, WITH_AUTHOR } from './record.ts'

/** Only a question of information can have a kept answer, and not one that sends the person to a URL. */
export const keyOfQuestion = ({ dimension, topic, question, url }: NewRequest): string | null =>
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
