import { notFound } from '../../contract/errors.ts'
import { topicOf } from '../../contract/events.ts'
import type { Signal } from '../../contract/live.ts'
import type { Context } from '../context.ts'
import type { Pipeline } from '../db/pipeline.ts'
import { Prisma } from '../db/prisma/client.ts'
import { RELAY_CHANNEL } from '../db/relay.ts'
import { type Sql, textArray } from '../db/sql.ts'
import { turnsByKey } from '../turns.ts'
import { deliveryWrites } from './commit/deliveries.ts'
import { eventWrites, type NewEvent } from './commit/events.ts'

/** One change in progress. Its `ctx` has no way to the pool: on the embedded database that would wait for ever. */
export interface Tx extends Pipeline {
  ctx: Omit<Context, 'db' | 'sql' | 'database'>
  now: Date
  /** Records an event with the commit, and wakes those who watch its topic. */
  audit(event: NewEvent): void
}

/** Runs `work` and writes its audit events and messages in one transaction. Never wait for a person or the network in it. */
export async function transact<T>(ctx: Context, work: (tx: Tx) => Promise<T>): Promise<T> {
  const { result, signals } = await ctx.database.transaction(async ({ db, sql, write }) => {
    const events: NewEvent[] = []
    const tx: Tx = { db, sql, write, ctx, now: ctx.now(), audit: (event) => void events.push(event) }
    const result = await work(tx)
    const signals = signalsOf(events)
    if (events.length > 0) writeEvents(tx, events, signals)
    return { result, signals }
  })
  for (const signal of signals) ctx.bus.emit(signal)
  return result
}

function signalsOf(events: readonly NewEvent[]): Signal[] {
  const signals = events.map((event): Signal => {
    const topic = topicOf(event.type)
    return { topic, id: (topic === 'request' ? event.requestId : event.agentId) ?? null }
  })
  return [...new Map(signals.map((signal) => [`${signal.topic}:${signal.id}`, signal])).values()]
}

/** Records the events, queues their messages and tells the other processes, in one statement. */
function writeEvents({ ctx: { relay, publicUrl }, write, now }: Tx, events: NewEvent[], signals: Signal[]): void {
  const writes = [eventWrites(events, now), deliveryWrites(events, now, publicUrl)].filter((sql) => sql !== null)
  // NOTIFY serialises commits, so calls, on which nobody waits, stay off it.
  const payloads = signals.flatMap((signal) => (relay && signal.topic !== 'call' ? relay.encode(signal) : []))
  const notices =
    payloads.length === 0
      ? Prisma.empty
      : Prisma.sql`pg_notify(${RELAY_CHANNEL}, payload) FROM unnest(${textArray(payloads)}) payload`
  write`WITH ${Prisma.join(writes)} SELECT ${notices}`
}

/** Locks an agent until the commit. */
export async function lockAgent(tx: Tx, agentId: string): Promise<void> {
  const found = await tx.sql`SELECT 1 FROM agents WHERE id = ${agentId} FOR NO KEY UPDATE`
  if (found.length === 0) throw notFound('agent', agentId)
  // The wait may have been long, and deadlines are judged from here on.
  tx.now = tx.ctx.now()
}

/** For the rare change that touches every agent. The fixed order keeps two of them from a deadlock. */
export async function lockAllAgents(tx: Tx): Promise<void> {
  await tx.sql`SELECT 1 FROM agents ORDER BY id FOR NO KEY UPDATE`
  tx.now = tx.ctx.now()
}

/** One holds the lock while the next gets ready; more would only fill the pool and starve other agents. */
const agentsTurn = turnsByKey(2)

/**
 * A transaction that holds one agent's lock. Whatever reads or changes an agent's authority (calls, grants,
 * sessions, level) runs in one, so those happen in a single order for each agent and with no lock across agents.
 */
export async function transactOn<T>(ctx: Context, agentId: string, work: (tx: Tx) => Promise<T>): Promise<T> {
  return transact(ctx, async (tx) => {
    await lockAgent(tx, agentId)
    return work(tx)
  })
}

/**
 * `transactOn` for what an agent itself asks for: it waits its turn without holding a connection. `read` runs under
 * the lock and in the same round trip, so it is sent before `tx.now` is known.
 */
export async function transactAs<Found, T>(
  ctx: Context,
  agentId: string,
  read: (sql: Sql) => Promise<Found>,
  work: (tx: Tx, found: Found) => Promise<T>,
): Promise<T> {
  const turn = async (tx: Tx): Promise<T> => {
    // Statements run in the order of sending, and `lockAgent` sends before it first waits.
    const [, found] = await Promise.all([lockAgent(tx, agentId), read(tx.sql)])
    return work(tx, found)
  }
  return agentsTurn(agentId, () => transact(ctx, turn))
}
