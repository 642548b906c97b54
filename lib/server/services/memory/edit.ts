import { BeckonError, notFound } from '../../../contract/errors.ts'
import type { Expected } from '../../../contract/expected.ts'
import { stringifyJson } from '../../../contract/json.ts'
import type { Memory, MemoryChange, NewMemory } from '../../../contract/memory.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import type { Context } from '../../context.ts'
import { Prisma } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { requireExpected } from '../expected.ts'
import { type Tx, transact } from '../transaction.ts'
import { answerWaiting } from './recall.ts'
import { auditMemory, expiryOf, matchKey, presentMemory, refuseCredential, WITH_AUTHOR } from './record.ts'

/** A note with no question answers none, so any number of them can share a topic. */
const keyOf = (id: string, topic: string, question: string | null): string =>
  question ? matchKey(topic, question) : id

function refuseDuplicate(error: unknown): never {
  if (!(error instanceof Prisma.PrismaClientKnownRequestError && error.code === 'P2002')) throw error
  const message = 'An answer to this topic and question is already kept. Edit or forget that one.'
  throw new BeckonError('conflict', message, [{ path: 'question', pointer: '/question', message }])
}

async function lockMemory(tx: Tx, id: string): Promise<Prisma.MemoryGetPayload<{ include: typeof WITH_AUTHOR }>> {
  await tx.sql`SELECT 1 FROM memories WHERE id = ${id} FOR UPDATE`
  const row = await tx.db.memory.findUnique({ where: { id }, include: WITH_AUTHOR })
  if (!row) throw notFound('kept answer', id)
  return row
}

export async function createMemory(ctx: Context, person: PersonActor, input: NewMemory): Promise<Memory> {
  requireMember(person)
  refuseCredential('value', input.value)
  const { kind, topic, question = null } = input
  const id = newId('mem')
  return transact(ctx, async (tx) => {
    const data = {
      id,
      kind,
      topic,
      question,
      matchKey: keyOf(id, topic, question),
      value: stringifyJson(input.value),
      authorId: person.id,
      createdAt: tx.now,
      updatedAt: tx.now,
      expiresAt: expiryOf(tx.now, input.ttl_seconds),
    }
    const row = await tx.db.memory.create({ data, include: WITH_AUTHOR })
    auditMemory(tx, 'memory.kept', person, row)
    return presentMemory({ ...row, hits: await answerWaiting(tx, row.matchKey) })
  }).catch(refuseDuplicate)
}

type KeptAnswer = Pick<NewMemory, 'topic' | 'value' | 'kind' | 'ttl_seconds'> & { question: string; requestId: string }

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
    expiresAt: expiryOf(tx.now, answer.ttl_seconds),
  }
  const row = await tx.db.memory.upsert({
    where: { matchKey: key },
    create: { ...fields, id: newId('mem'), matchKey: key, createdAt: tx.now },
    update: fields,
  })
  auditMemory(tx, 'memory.kept', person, row, answer.requestId)
  await answerWaiting(tx, key)
}

export async function updateMemory(
  ctx: Context,
  person: PersonActor,
  id: string,
  change: MemoryChange & { expected?: Expected },
): Promise<Memory> {
  requireMember(person)
  if (change.value !== undefined) refuseCredential('value', change.value)
  return transact(ctx, async (tx) => {
    const before = await lockMemory(tx, id)
    requireExpected(presentMemory(before), change.expected)
    const { kind, topic = before.topic, question = before.question, ttl_seconds } = change
    const value = change.value === undefined ? before.value : stringifyJson(change.value)
    // A question that is shown masked goes on matching the one that was asked.
    const same = topic === before.topic && [before.question, presentMemory(before).question].includes(question)
    const key = same ? before.matchKey : keyOf(id, topic, question)
    // Agents are told who gave an answer, and that must not be somebody who never said it.
    const authorId = value === before.value && key === before.matchKey ? before.authorId : person.id
    const expiresAt = ttl_seconds === undefined ? before.expiresAt : expiryOf(tx.now, ttl_seconds)
    const row = await tx.db.memory.update({
      where: { id },
      data: { kind, topic, question, matchKey: key, value, authorId, expiresAt, updatedAt: tx.now },
      include: WITH_AUTHOR,
    })
    auditMemory(tx, 'memory.updated', person, row)
    return presentMemory({ ...row, hits: row.hits + (await answerWaiting(tx, key)) })
  }).catch(refuseDuplicate)
}

export async function forgetMemory(ctx: Context, person: PersonActor, id: string): Promise<Memory> {
  requireMember(person)
  return transact(ctx, async (tx) => {
    await lockMemory(tx, id)
    const row = await tx.db.memory.delete({ where: { id }, include: WITH_AUTHOR })
    auditMemory(tx, 'memory.forgotten', person, row)
    return presentMemory(row)
  })
}
