import type { Named } from '../../contract/common.ts'
import { parseJson } from '../../contract/json.ts'
import type { MemoryKind } from '../../contract/requests.ts'
import type { Tx } from '../transaction.ts'
import { matchKey, unexpired, WITH_AUTHOR } from './record.ts'

export interface RecalledAnswer {
  id: string
  kind: MemoryKind
  value: unknown
  author: Named
}

/** The kept answer to this topic and question, if it still holds and `fits`. Only then is it counted as used. */
export async function recallAnswer(
  tx: Tx,
  { topic, question }: { topic: string; question: string },
  fits: (value: unknown) => boolean,
): Promise<RecalledAnswer | null> {
  const row = await tx.db.memory.findFirst({
    where: { matchKey: matchKey(topic, question), ...unexpired(tx.now) },
    include: WITH_AUTHOR,
  })
  if (!row) return null
  const value: unknown = parseJson(row.value)
  if (!fits(value)) return null
  // A person may have changed or forgotten it since the read; the question then goes to a person.
  const { count } = await tx.db.memory.updateMany({
    where: { id: row.id, updatedAt: row.updatedAt },
    data: { hits: { increment: 1 } },
  })
  return count === 1 ? { id: row.id, kind: row.kind as MemoryKind, value, author: row.author } : null
}
