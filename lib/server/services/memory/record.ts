import type { Named } from '../../../contract/common.ts'
import { invalidField } from '../../../contract/errors.ts'
import type { EventType } from '../../../contract/events.ts'
import { parseJson, stringifyJson } from '../../../contract/json.ts'
import type { Memory } from '../../../contract/memory.ts'
import { digest } from '../../../core/proof/digest.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import type { Memory as MemoryRow, Prisma } from '../../db/prisma/client.ts'
import type { PersonActor } from '../actor.ts'
import type { Tx } from '../transaction.ts'

export const WITH_AUTHOR = { author: { select: { id: true, name: true } } } as const

// Upper case first, so that "ß" meets "SS".
export const fold = (text: string): string => text.toUpperCase().toLowerCase().normalize().replace(/\s+/g, ' ').trim()

/** The same for any two questions that differ only in case and spacing. */
export const matchKey = (topic: string, question: string): string => digest([fold(topic), fold(question)])

export const unexpired = (now: Date): Prisma.MemoryWhereInput => ({
  OR: [{ expiresAt: null }, { expiresAt: { gt: now } }],
})

export const expiryOf = (now: Date, ttlSeconds: number | null | undefined): Date | null =>
  ttlSeconds ? new Date(now.getTime() + ttlSeconds * 1000) : null

/** Every agent can read a kept answer. `schema` is that of the form in which it was given. */
export function refuseCredential(field: string, value: unknown, schema?: unknown): void {
  const hasPassword = schema !== undefined && stringifyJson(schema).includes('"format":"password"')
  if (hasPassword || stringifyJson(maskSecrets(value)) !== stringifyJson(value))
    throw invalidField(field, 'Every agent can read a kept answer, and this one holds a credential. Do not keep it.')
}

/** The trail holds a digest of the value, and never the value. `requestId` is the request whose answer it is. */
export function auditMemory(
  tx: Tx,
  type: EventType & `memory.${string}`,
  actor: PersonActor,
  row: MemoryRow,
  requestId?: string,
): void {
  const data = {
    memory_id: row.id,
    kind: row.kind,
    topic: row.topic,
    value_digest: digest(parseJson(row.value)),
    expires_at: row.expiresAt?.toISOString() ?? null,
  }
  tx.audit({ type, actor, requestId, data })
  tx.notify('memory', row.id)
}

export function presentMemory(row: MemoryRow & { author: Named }): Memory {
  return {
    id: row.id,
    kind: row.kind,
    topic: row.topic,
    question: maskSecrets(row.question),
    value: parseJson(row.value),
    author: row.author,
    hits: row.hits,
    created_at: row.createdAt.toISOString(),
    updated_at: row.updatedAt.toISOString(),
    expires_at: row.expiresAt?.toISOString() ?? null,
  }
}
