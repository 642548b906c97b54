import type { NotificationSettings } from '../../../contract/notifications.ts'
import type { BeckonRequest } from '../../../contract/requests.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import type { Delivery } from '../../db/prisma/client.ts'
import { isQuiet, nextMinute } from '../../notify/timing.ts'
import { handOverOf, WITH_AGENT } from '../records/request.ts'
import { loadCardTexts, loadSessionLabels } from '../records/session-words.ts'
import { presentRequest } from '../requests/present.ts'
import { DEFAULT_SETTINGS } from './settings.ts'

/** Something to tell a person, or without `personId` a team's channel. */
type Notice = Pick<Delivery, 'type' | 'requestId' | 'personId'>

export interface Relevance {
  requestOf(notice: Notice): BeckonRequest | undefined
  /** Like `requestOf`, with its session. A session's words are there only where `readerOf` gives its owner. */
  withSessions(readerOf: (notice: Notice) => string | null): Promise<Relevance['requestOf']>
  settingsOf(personId: string): NotificationSettings
  stepFor(notice: Notice): 'send' | 'hold' | 'drop'
  /** When to look again at what is held. */
  heldUntil(notice: Notice): Date
}

const waitsFor = (request: BeckonRequest, personId: string): boolean =>
  request.assignee_ids.includes(personId) && !request.approvals.some(({ person }) => person.id === personId)

/** Reads what is needed to decide whether each notice is sent now, held or dropped. */
export async function loadRelevance(
  ctx: Pick<Context, 'publicUrl' | 'now'>,
  db: Db,
  all: readonly Notice[],
): Promise<Relevance> {
  const now = ctx.now()
  const requestId = { in: all.flatMap((notice) => notice.requestId ?? []) }
  const rows = await db.request.findMany({ where: { id: requestId }, include: WITH_AGENT })
  const snoozes = await db.snooze.findMany({ where: { requestId, until: { gt: now } } })
  const saved = await db.notificationSettings.findMany()

  const requests = new Map(
    rows.map((row) => [row.id, { ...presentRequest(ctx, row, now), hand_over: handOverOf(row) }]),
  )
  const snoozed = new Map(snoozes.map((snooze) => [snooze.requestId + snooze.personId, snooze.until]))
  const settings = new Map(saved.map((row) => [row.personId, row.settings as NotificationSettings]))
  const requestOf: Relevance['requestOf'] = ({ type, requestId }) =>
    type.startsWith('request.') ? requests.get(requestId ?? '') : undefined
  const settingsOf: Relevance['settingsOf'] = (personId) => settings.get(personId) ?? DEFAULT_SETTINGS

  const stepFor: Relevance['stepFor'] = (notice) => {
    const { type, personId } = notice
    const request = requestOf(notice)
    if (!request) return personId && isQuiet(settingsOf(personId).quiet_hours, 'low', now) ? 'hold' : 'send'
    // A request that was answered from memory never reached a person, so its end is not worth a message.
    if (type === 'request.settled') return request.result?.provenance.source === 'memory' ? 'drop' : 'send'
    if (request.status !== 'pending') return 'drop'
    if (personId === null) return 'send'
    if (!waitsFor(request, personId)) return 'drop'
    const quiet = isQuiet(settingsOf(personId).quiet_hours, request.urgency, now)
    return quiet || snoozed.has(request.id + personId) ? 'hold' : 'send'
  }
  const heldUntil: Relevance['heldUntil'] = (notice) => {
    const until = snoozed.get(`${notice.requestId}${notice.personId}`)
    return until && until < nextMinute(now) ? until : nextMinute(now)
  }
  const withSessions: Relevance['withSessions'] = async (readerOf) => {
    const labelFor = await loadSessionLabels(db, rows, now)
    const texts = new Map<string | null, Map<string | null, string>>()
    for (const reader of new Set(all.map(readerOf)))
      if (reader) texts.set(reader, await loadCardTexts(db, rows, reader, now))
    const rowOf = new Map(rows.map((row) => [row.id, row]))
    return (notice) => {
      const [request, row, reader] = [requestOf(notice), rowOf.get(notice.requestId ?? ''), readerOf(notice)]
      if (!request || !row) return undefined
      return {
        ...request,
        from_session: labelFor(row, reader),
        context: texts.get(reader)?.get(row.id) ?? request.context,
      }
    }
  }
  return { requestOf, withSessions, settingsOf, stepFor, heldUntil }
}
