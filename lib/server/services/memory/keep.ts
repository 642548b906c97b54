import { stringifyJson } from '../../../contract/json.ts'
import type { MemoryKind } from '../../../contract/requests.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import { newId } from '../../ids.ts'
import type { PersonActor } from '../actor.ts'
import type { Tx } from '../transaction.ts'
import { answerWaiting } from './answer-waiting.ts'
import { auditMemory, expiryOf, matchKey } from './record.ts'

export interface KeptAnswer {
  topic: string
  question: string
  value: unknown
  kind: MemoryKind
  ttlSeconds?: number | undefined
}

/** Keeps an answer, in place of any earlier one to the same topic and question. */
export async function keepAnswer(tx: Tx, person: PersonActor, answer: KeptAnswer): Promise<void> {
  const { topic, question, kind } = answer
  const key = matchKey(topic, question)
  const fields = {
    topic,
    // Everyone and every agent can read it. The key still matches the question as it was asked.
    question: maskSecrets(question),
    kind,
    value: stringifyJson(answer.value),
    authorId: person.id,
    updatedAt: tx.now,
    expiresAt: expiryOf(tx.now, answer.ttlSeconds),
  }
  const row = await tx.db.memory.upsert({
    where: { matchKey: key },
    create: { ...fields, id: newId('mem'), matchKey: key, createdAt: tx.now },
    update: fields,
  })
  auditMemory(tx, 'memory.kept', person, row)
  await answerWaiting(tx, key)
}
