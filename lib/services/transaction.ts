import pLimit, { type LimitFunction } from 'p-limit'
import { notFound } from '../contract/errors.ts'
import { topicOf } from '../contract/events.ts'
import type { Signal } from '../contract/live.ts'
import type { Context } from '../platform/context.ts'
import type { Db } from '../platform/database.ts'
import { Prisma } from '../platform/prisma/client.ts'
import { RELAY_CHANNEL } from '../platform/relay.ts'
import { eventWrites, type NewEvent } from './audit/record.ts'
import { deliveryWrites } from './deliveries/enqueue.ts'

/** One change in progress. Use `db` and never `ctx.db`: on the embedded database that would wait for ever. */
export interface Tx {
  ctx: Omit<Context, 'db'>
  db: Db
  now: Date
  /** Records an event with the commit, and wakes those who watch its topic. */
  audit(event: NewEvent): void
}

/** Runs `work` and writes its audit events and messages in one transaction. Never wait for a person or the network in it. */
export async function transact<T>(ctx: Context, work: (tx: Tx) => Promise<T>): Promise<T> {
  const events: NewEvent[] = []
  const result = await ctx.db.$transaction(async (db) => {
    const tx: Tx = { ctx, db, now: ctx.now(), audit: (event) => void events.push(event) }
    const result = await work(tx)
    if (events.length > 0) await writeEvents(tx, events)
    return result
  })
  for (const signal of signalsOf(events)) ctx.bus.emit(signal)
  return result
}

function signalsOf(events: readonly NewEvent[]): Signal[] {
  const signals = events.map((event): Signal => {
    const topic = topicOf(event.type)
    return { topic, id: (topic === 'request' ? event.requestId : event.agentId) ?? null }
  })
  return [...new Map(signals.map((signal) => [`${signal.topic}:${signal.id}`, signal])).values()]
}

/** Records the events, queues their messages and tells the other processes, in one round trip. */
async function writeEvents({ ctx: { relay, publicUrl }, db, now }: Tx, events: readonly NewEvent[]): Promise<void> {
  const writes = [eventWrites(events, now), deliveryWrites(events, now, publicUrl)].filter((sql) => sql !== null)
  // NOTIFY serialises commits, so calls, on which nobody waits, stay off it.
  const payloads = signalsOf(events).flatMap((signal) => (relay && signal.topic !== 'call' ? relay.encode(signal) : []))
  await db.$executeRaw`
    WITH ${Prisma.join(writes)}
    SELECT pg_notify(${RELAY_CHANNEL}, payload) FROM unnest(${payloads}::text[]) payload`
}

/** Locks an agent until the commit. */
export async function lockAgent(tx: Tx, agentId: string): Promise<void> {
  const found = await tx.db.$executeRaw`SELECT 1 FROM agents WHERE id = ${agentId} FOR NO KEY UPDATE`
  if (found === 0) throw notFound('agent', agentId)
  // The wait may have been long, and deadlines are judged from here on.
  tx.now = tx.ctx.now()
}

/** For the rare change that touches every agent. The fixed order keeps two of them from a deadlock. */
export async function lockAllAgents(tx: Tx): Promise<void> {
  await tx.db.$executeRaw`SELECT 1 FROM agents ORDER BY id FOR NO KEY UPDATE`
  tx.now = tx.ctx.now()
}

/** One holds the lock while the next gets ready; more would only fill the pool and starve other agents. */
const TURNS_PER_AGENT = 2
const queues = new Map<string, { limit: LimitFunction; users: number }>()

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

/** `transactOn` for what an agent itself asks for: it waits its turn without holding a connection. */
export async function transactAs<T>(ctx: Context, agentId: string, work: (tx: Tx) => Promise<T>): Promise<T> {
  const queue = queues.get(agentId) ?? { limit: pLimit(TURNS_PER_AGENT), users: 0 }
  queues.set(agentId, queue)
  queue.users += 1
  try {
    return await queue.limit(() => transactOn(ctx, agentId, work))
  } finally {
    queue.users -= 1
    if (queue.users === 0) queues.delete(agentId)
  }
}
