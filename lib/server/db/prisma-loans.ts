// Prisma's client cannot join a transaction that it did not begin. So a transaction borrows a client of its own,
// whose driver adapter sends every statement on that transaction's connection.

import { PrismaPg } from '@prisma/adapter-pg'
import pg from 'pg'
import { type Prisma, PrismaClient } from './prisma/client.ts'
import { ENDED, type Query } from './sql.ts'

export interface PrismaLoan {
  db: Prisma.TransactionClient
  end(): void
}

interface Lendable {
  prisma: PrismaClient
  query: Query
}

const nothing = async (): Promise<void> => {}

function createLendable(query: Query): Lendable {
  const forwarding = Object.assign(new pg.Pool(), { query: (config: pg.QueryConfig) => lendable.query(config) })
  const factory = new PrismaPg(forwarding)
  const names = { provider: factory.provider, adapterName: factory.adapterName } as const
  const connect = async () => {
    const adapter = await factory.connect()
    const queries = { ...names, queryRaw: adapter.queryRaw.bind(adapter), executeRaw: adapter.executeRaw.bind(adapter) }
    // Prisma begins a transaction for a write of several statements, and these are in one already.
    const inner = { ...queries, options: { usePhantomQuery: true }, commit: nothing, rollback: nothing }
    return {
      ...queries,
      startTransaction: async () => inner,
      executeScript: adapter.executeScript.bind(adapter),
      getConnectionInfo: adapter.getConnectionInfo.bind(adapter),
      dispose: nothing,
    }
  }
  const lendable: Lendable = { prisma: new PrismaClient({ adapter: { ...names, connect } }), query }
  return lendable
}

/** Clients are slow to make, so each is lent again. Nothing of one loan's can then run in the next one's transaction. */
export function prismaLender(): (query: Query) => PrismaLoan {
  const idle: Lendable[] = []
  return (query) => {
    const lendable = idle.pop() ?? createLendable(query)
    lendable.query = query
    let ended = false
    const operations: Promise<unknown>[] = []
    const db = lendable.prisma.$extends({
      query: {
        $allOperations: ({ args, query: run }) => {
          if (ended) throw new Error(ENDED)
          const operation = Promise.resolve(run(args))
          operations.push(operation)
          return operation
        },
      },
    })
    const end = (): void => {
      ended = true
      void Promise.allSettled(operations).then(() => idle.push(lendable))
    }
    return { db: db as unknown as Prisma.TransactionClient, end }
  }
}
