import { notFound } from '../../contract/errors.ts'
import type { Context, Notify } from '../context.ts'
import { Prisma } from '../db/prisma/client.ts'
import type { Transaction } from '../db/transaction.ts'
import { turnsByKey } from '../turns.ts'
import type { AgentActor } from './actor.ts'
import { deliveryWrites } from './commit/deliveries.ts'
import { eventWrites, type NewEvent } from './commit/events.ts'

/** One change in progress. Its `ctx` has no way to the pool: on the embedded database that would wait for ever. */
export interface Tx extends Transaction {
  ctx: Omit<Context, 'db' | 'sql' | 'database' | 'notify'>
  now: Date
  /** Records an event with the commit. */
  audit(event: NewEvent): void
  /** Once committed, wakes the waiters, jobs and pages that depend on this thing, in every process. */
  notify: Notify
}

/** Runs `work` and writes its audit events and messages in one transaction. Never wait for a person or the network in it. */
export async function transact<T>(ctx: Context, work: (tx: Tx) => Promise<T>): Promise<T> {
  const signals: Parameters<Notify>[] = []
  const notify: Notify = (...signal) => void signals.push(signal)
  const result = await ctx.database.transaction(async (transaction) => {
    const events: NewEvent[] = []
    const audit = (event: NewEvent): void => void events.push(event)
    const tx: Tx = Object.assign(transaction, { ctx, now: ctx.now(), notify, audit })
    const result = await work(tx)
    if (events.length > 0) writeEvents(tx, events)
    return result
  })
  for (const signal of signals) ctx.notify(...signal)
  return result
}

/** Records the events and queues their messages, in one statement. */
function writeEvents({ ctx, write, notify, now }: Tx, events: NewEvent[]): void {
  const deliveries = deliveryWrites(events, now, ctx.publicUrl)
  write`WITH ${Prisma.join([eventWrites(events, now), deliveries].filter((sql) => sql !== null))} SELECT`
  notify('audit', null)
  if (deliveries) notify('delivery', null)
}

/**
 * A transaction that holds an agent's lock. Whatever reads or changes an agent's authority (calls, grants, sessions,
 * level) takes one, so those happen in a single order for each agent, and with no lock across agents.
 */
export interface AgentTx extends Tx {
  agentLocked: true
}

/** The wait for a lock may have been long, and deadlines are judged from here on. */
const locked = (tx: Tx): AgentTx => Object.assign(tx, { agentLocked: true as const, now: tx.ctx.now() })

/** Locks an agent until the commit. */
export async function lockAgent(tx: Tx, agentId: string): Promise<AgentTx> {
  const found = await tx.sql.prepared`SELECT 1 FROM agents WHERE id = ${agentId} FOR NO KEY UPDATE`
  if (found.length === 0) throw notFound('agent', agentId)
  return locked(tx)
}

/** For the rare change that touches every agent. The fixed order keeps two of them from a deadlock. */
export async function lockAllAgents(tx: Tx): Promise<AgentTx> {
  await tx.sql`SELECT 1 FROM agents ORDER BY id FOR NO KEY UPDATE`
  return locked(tx)
}

/** One holds the lock while the next gets ready; more would only fill the pool and starve other agents. */
const agentsTurn = turnsByKey(2)

/**
 * `transact`, under one agent's lock. Give the actor when the agent itself is calling: its calls then queue without
 * holding a connection, and a person's change, given the id, goes ahead of them.
 */
export function withAgentLock<T>(
  ctx: Context,
  agent: AgentActor | string,
  work: (tx: AgentTx) => Promise<T>,
): Promise<T> {
  const run = (id: string): Promise<T> => transact(ctx, async (tx) => work(await lockAgent(tx, id)))
  return typeof agent === 'string' ? run(agent) : agentsTurn(agent.id, () => run(agent.id))
}
