import type { Context } from '../../context.ts'
import type { Alert, Delivery } from '../../db/prisma/client.ts'
import { newId } from '../../ids.ts'
import { lockPersonalChannels, type Reachable, reaches } from '../records/channel.ts'
import { type Tx, transact } from '../transaction.ts'
import { loadRelevance, type Relevance } from './relevance.ts'

const BATCH = 500

/** The channels to use now, and the alert as it then waits, if there is more to try. */
function nextStep(
  alert: Alert,
  relevance: Relevance,
  channels: readonly Reachable[],
  now: Date,
): { use: Reachable[]; rest: Alert[] } {
  const action = relevance.stepFor(alert)
  const request = relevance.requestOf(alert)
  if (action === 'drop' || !request) return { use: [], rest: [] }
  if (action === 'hold') return { use: [], rest: [{ ...alert, dueAt: relevance.heldUntil(alert) }] }

  const settings = relevance.settingsOf(alert.personId)
  const own = channels.filter(reaches(alert.personId))
  const [kind, another] = settings.channels[request.urgency].filter(
    (each) => !alert.tried.includes(each) && own.some((channel) => channel.kind === each),
  )
  const dueAt = new Date(now.getTime() + settings.next_after_seconds * 1000)
  return {
    use: own.filter((channel) => channel.kind === kind),
    rest: kind && another ? [{ ...alert, tried: [...alert.tried, kind], dueAt }] : [],
  }
}

async function advanceBatch({ ctx, notify, db, sql, now }: Tx): Promise<void> {
  const channels = await lockPersonalChannels(sql)
  const alerts = await sql<Alert>`
    DELETE FROM alerts WHERE (request_id, person_id) IN (
      SELECT request_id, person_id FROM alerts WHERE due_at <= ${now}
      ORDER BY due_at, request_id LIMIT ${BATCH} FOR UPDATE SKIP LOCKED)
    RETURNING request_id AS "requestId", person_id AS "personId", type, payload, tried, due_at AS "dueAt"`
  const relevance = await loadRelevance(ctx, db, alerts)
  const steps = alerts.map((alert) => ({ alert, ...nextStep(alert, relevance, channels, now) }))
  const deliveries = steps.flatMap(({ alert: { tried, ...notice }, use }) =>
    use.map((channel) => ({ ...notice, id: newId('msg'), channelId: channel.id, createdAt: now, dueAt: now })),
  )
  await db.delivery.createMany({ data: deliveries })
  await db.alert.createMany({ data: steps.flatMap(({ rest }) => rest), skipDuplicates: true })
  notify('delivery', null)
}

/** Turns each alert that is due into deliveries on that person's next kind of channel. */
export async function advanceAlerts(ctx: Context): Promise<void> {
  const due = await ctx.db.alert.findFirst({ where: { dueAt: { lte: ctx.now() } }, select: { dueAt: true } })
  if (due) await transact(ctx, advanceBatch)
}

/** After a snooze changes, makes what it was holding back due now. */
export async function reviewHeld(
  { db, now, notify }: Tx,
  notice: { requestId: string; personId: string },
): Promise<void> {
  await db.alert.updateMany({ where: { ...notice, tried: { isEmpty: true } }, data: { dueAt: now } })
  await db.delivery.updateMany({ where: { ...notice, attempts: 0, dueAt: { gt: now } }, data: { dueAt: now } })
  notify('delivery', null)
}

/** Nobody can answer a message that never arrived, so after a first failure the next channel is not kept waiting. */
export async function hastenAlerts(ctx: Context, failed: readonly Delivery[]): Promise<void> {
  const OR = failed.flatMap(({ requestId, personId, attempts }) =>
    requestId && personId && attempts === 0 ? [{ requestId, personId }] : [],
  )
  if (OR.length > 0) await ctx.db.alert.updateMany({ where: { OR }, data: { dueAt: ctx.now() } })
}
