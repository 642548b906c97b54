import type { NotificationSettings } from '../../../contract/notifications.ts'
import type { BeckonRequest } from '../../../contract/requests.ts'
import type { Context } from '../../context.ts'
import type { Db } from '../../db/database.ts'
import { isQuiet, nextMinute } from '../../notify/timing.ts'
import { WITH_AGENT } from '../records/request.ts'
import { presentRequest } from '../requests/present.ts'
import { handOverOf } from '../requests/waiting.ts'
import { DEFAULT_SETTINGS } from './settings.ts'

/** Something to tell a person, or without `personId` a team's channel. */
interface News {
  type: string
  requestId: string | null
  personId: string | null
}

export interface Relevance {
  requestOf(news: News): BeckonRequest | undefined
  settingsOf(personId: string): NotificationSettings
  judge(news: News): 'send' | 'hold' | 'drop'
  /** When to look again at what is held. */
  heldUntil(news: News): Date
}

const waitsFor = (request: BeckonRequest, personId: string): boolean =>
  request.assignee_ids.includes(personId) && !request.approvals.some(({ person }) => person.id === personId)

/** Reads what decides whether each piece of news is still worth an interruption, and whether now is the time. */
export async function loadRelevance(
  ctx: Pick<Context, 'publicUrl' | 'now'>,
  db: Db,
  all: readonly News[],
): Promise<Relevance> {
  const now = ctx.now()
  const requestId = { in: all.flatMap((news) => news.requestId ?? []) }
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

  const judge: Relevance['judge'] = (news) => {
    const { type, personId } = news
    const request = requestOf(news)
    if (!request) return 'send'
    // A channel that asked to hear of endings does, unless the request never reached a person.
    if (type === 'request.settled') return request.result?.provenance.source === 'memory' ? 'drop' : 'send'
    if (request.status !== 'pending') return 'drop'
    if (personId === null) return 'send'
    if (!waitsFor(request, personId)) return 'drop'
    const quiet = isQuiet(settingsOf(personId).quiet_hours, request.urgency, now)
    return quiet || snoozed.has(request.id + personId) ? 'hold' : 'send'
  }
  const heldUntil: Relevance['heldUntil'] = (news) => {
    const until = snoozed.get(`${news.requestId}${news.personId}`)
    return until && until < nextMinute(now) ? until : nextMinute(now)
  }
  return { requestOf, settingsOf, judge, heldUntil }
}
