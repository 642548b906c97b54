import { maskSecrets } from '../../../core/proof/mask.ts'
import { shorten } from '../../../core/wording/clip.ts'
import type { Context } from '../../context.ts'
import type { Session, SessionEntry } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import { SYSTEM } from '../actor.ts'
import { keptSince, OWNERS_KINDS } from '../records/session-words.ts'
import { withdrawRequests } from '../requests/settle.ts'
import type { AgentTx, Tx } from '../transaction.ts'

/** Masked before it is cut, since half of a credential no longer looks like one. */
export const keptText = (text: string, max: number): string => shorten(maskSecrets(text), max)

/** `text` has been through `keptText`. */
export function addEntry(
  tx: Tx,
  session: Session,
  entry: Pick<SessionEntry, 'kind' | 'text'> & Partial<Pick<SessionEntry, 'requestId' | 'idempotencyKey'>>,
): Promise<SessionEntry> {
  tx.notify('session', session.id, session.agentId)
  return tx.db.sessionEntry.create({ data: { id: newId('ent'), sessionId: session.id, createdAt: tx.now, ...entry } })
}

/** For when someone else comes to own the agent, or to hold its key: its sessions' words do not go with it. */
export async function forgetWords(tx: AgentTx, agentId: string): Promise<void> {
  await withdrawRequests(tx, SYSTEM, { agentId, kind: { in: OWNERS_KINDS } }, 'The agent changed hands.')
  await tx.db.sessionEntry.deleteMany({ where: { session: { agentId } } })
  await tx.db.session.updateMany({ where: { agentId, titledAt: { not: null } }, data: { title: null, titledAt: null } })
  tx.notify('session', null, agentId)
}

/** Removes the words that are past their 14 days. */
export async function pruneWords({ db, now }: Context): Promise<void> {
  const old = { lte: keptSince(now()) }
  await db.sessionEntry.deleteMany({ where: { createdAt: old } })
  await db.session.updateMany({ where: { titledAt: old }, data: { title: null, titledAt: null } })
}
