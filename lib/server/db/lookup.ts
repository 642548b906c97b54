import DataLoader from 'dataloader'
import type { Prisma } from './prisma/client.ts'
import { type Sql, textArray } from './sql.ts'

/** A request's row can hold a megabyte. */
const MOST_AT_ONCE = 100

/**
 * Looks a row up by its key. Lookups that arrive in one turn of the event loop share a statement, so the busier
 * Beckon is, the less each costs. Nothing is cached: the statement is sent after each of them was asked for.
 */
export function lookup<Row extends { key: string }>(
  select: (sql: Sql, keys: Prisma.Sql) => Promise<Row[]>,
): (sql: Sql, key: string) => Promise<Row | undefined> {
  const loaders = new WeakMap<Sql, DataLoader<string, Row | undefined>>()
  const create = (sql: Sql): DataLoader<string, Row | undefined> =>
    new DataLoader(
      async (keys) => {
        // Postgres refuses a NUL, and one caller's key must not fail the others'.
        const storable = [...new Set(keys)].filter((key) => !key.includes('\0'))
        const rows = new Map((await select(sql, textArray(storable))).map((row) => [row.key, row]))
        return keys.map((key) => rows.get(key))
      },
      { cache: false, maxBatchSize: MOST_AT_ONCE, batchScheduleFn: setImmediate },
    )
  return (sql, key) => {
    const loader = loaders.get(sql) ?? create(sql)
    loaders.set(sql, loader)
    return loader.load(key)
  }
}
