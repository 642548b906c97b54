// Lets Prisma's client work inside a transaction that `pipeline.ts` begins and ends.

import type { PrismaPg } from '@prisma/adapter-pg'
import pLimit from 'p-limit'
import type pg from 'pg'
import type { Prisma, PrismaClient } from './prisma/client.ts'

type Db = Prisma.TransactionClient

/** All that Prisma's adapter asks of a connection. */
interface Connection {
  query(config: pg.QueryConfig): Promise<pg.QueryResult>
}

/** Marks a transaction as a guest. Postgres treats this level as read committed, so nothing else asks for it. */
const AS_GUEST = { isolationLevel: 'ReadUncommitted' } as const
/** The connection of the guest that is joining. AsyncLocalStorage could carry it, but slows every promise. */
let offered: Connection | null = null
/** Joining waits for nothing outside the process, so taking turns costs little. */
const oneAtATime = pLimit(1)
const leftToHost = async (): Promise<void> => {}

/** Prisma's adapter, which gives a guest the connection on offer, and then sends no BEGIN, COMMIT or ROLLBACK. */
export function guestAdapter(factory: PrismaPg): Pick<PrismaPg, 'provider' | 'adapterName' | 'connect'> {
  const connect = async (): ReturnType<PrismaPg['connect']> => {
    const adapter = await factory.connect()
    const startOwn = adapter.startTransaction.bind(adapter)
    adapter.startTransaction = async (isolation) => {
      if (isolation !== 'READ UNCOMMITTED') return startOwn(isolation)
      const client = offered
      offered = null
      if (!client) throw new Error('No connection is on offer to this guest.')
      const ending = { options: { usePhantomQuery: true }, commit: leftToHost, rollback: leftToHost }
      return Object.assign(Object.create(adapter), { client }, ending)
    }
    return adapter
  }
  return { provider: factory.provider, adapterName: factory.adapterName, connect }
}

/** Looks like `sample`, but each method is called on what `open` gives. A model's `fields` are plain data. */
function deferred<T extends object>(sample: T, open: () => Promise<T>): T {
  return new Proxy({} as T, {
    get(_, key) {
      const member = Reflect.get(sample, key)
      const opened = async (): Promise<object> => Reflect.get(await open(), key) as object
      if (typeof member === 'function')
        return async (...args: unknown[]) => Reflect.apply((await opened()) as typeof member, await open(), args)
      return member && key !== 'fields' ? deferred(member, opened) : member
    },
  })
}

/** A client on `connection` that joins at its first use: the busiest transactions have none, and joining is slow. */
export function guestClient(prisma: PrismaClient, connection: Connection): { db: Db; leave(): void } {
  let leave = (): void => {}
  const left = new Promise<void>((resolve) => {
    leave = resolve
  })
  let joined: Promise<Db> | undefined
  const join = (resolve: (db: Db) => void, reject: (error: unknown) => void): void => {
    const stay = (db: Db): Promise<void> => {
      resolve(db)
      return left
    }
    offered = connection
    prisma.$transaction(stay, AS_GUEST).catch(reject)
  }
  return { db: deferred<Db>(prisma, () => (joined ??= oneAtATime(() => new Promise(join)))), leave }
}
