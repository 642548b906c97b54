import { DAY_MS } from '../../../contract/common.ts'
import type { SessionLabel } from '../../../contract/sessions.ts'
import type { Db } from '../../db/database.ts'
import type { Prisma, Session } from '../../db/prisma/client.ts'
import type { RequestRow } from './request.ts'

// A session's words are its title and its entries. They are its owner's alone, and never enter the trail.

export const KEPT_MS = 14 * DAY_MS

/** Words from before this are gone, whether or not the sweep has removed them yet. */
export const keptSince = (now: Date): Date => new Date(now.getTime() - KEPT_MS)
export const keptAt = (now: Date): Prisma.SessionEntryWhereInput => ({ createdAt: { gt: keptSince(now) } })

/** Whether the reader is the agent's owner, or the agent itself. Null stands for a team's channel. */
export const readsWords = (readerId: string | null, agent: { id: string; ownerId: string }): boolean =>
  readerId === agent.ownerId || readerId === agent.id

export function labelOf(
  { id, title, titledAt, branch }: Pick<Session, 'id' | 'title' | 'titledAt' | 'branch'>,
  mayRead: boolean,
  now: Date,
): SessionLabel {
  return { id, title: mayRead && titledAt && titledAt > keptSince(now) ? title : null, branch }
}

/** Which session each of these requests is from, as a given reader may know it. */
export async function loadSessionLabels(
  db: Db,
  rows: readonly RequestRow[],
  now: Date,
): Promise<(row: RequestRow, readerId: string | null) => SessionLabel | null> {
  const ids = [...new Set(rows.flatMap(({ sessionId, sessionName }) => (sessionName && sessionId) || []))]
  const select = { id: true, title: true, titledAt: true, branch: true }
  const found = ids.length === 0 ? [] : await db.session.findMany({ where: { id: { in: ids } }, select })
  const sessions = new Map(found.map((session) => [session.id, session]))
  return (row, readerId) => {
    const session = sessions.get(row.sessionId ?? '')
    return session ? labelOf(session, readsWords(readerId, row.agent), now) : null
  }
}

/** The text of each turn and plan among `rows` that the reader may see, by the id of its request. */
export async function loadCardTexts(
  db: Db,
  rows: readonly RequestRow[],
  readerId: string,
  now: Date,
): Promise<Map<string | null, string>> {
  const ids = rows.filter((row) => isOwnersCard(row) && readsWords(readerId, row.agent)).map(({ id }) => id)
  const where = { requestId: { in: ids }, ...keptAt(now) }
  const entries = ids.length === 0 ? [] : await db.sessionEntry.findMany({ where })
  return new Map(entries.map(({ requestId, text }) => [requestId, text]))
}

/** The kinds of request that only the agent's owner can decide, and that never move to anyone else. */
export const OWNERS_KINDS: RequestRow['kind'][] = ['turn', 'plan']
export const isOwnersCard = ({ kind }: Pick<RequestRow, 'kind'>): boolean => OWNERS_KINDS.includes(kind)
