import type pg from 'pg'

/** Each connection keeps a plan for every name, and a list of ids gives a new text for each length. */
const MOST_NAMED = 300
/** Searches, pages and reads of the trail: their best plan depends on the values, so they are planned each time. */
const PLANNED_EACH_TIME = /\bI?LIKE\b|\bORDER BY [^()]* LIMIT \$|\bFROM audit_(events|scopes) \w/
/** Planning everything again takes a few milliseconds, which this many uses make small. */
const USES_OF_A_PLAN = 250

export type NameStatement = (query: { sql: string }) => string

/** Names statements so that Postgres keeps their plans, which are most of what a short one costs it. */
export function statementNames(prefix: string = 'beckon'): NameStatement {
  const names = new Map<string, string>()
  return ({ sql }) => {
    if (!names.has(sql) && names.size < MOST_NAMED && !PLANNED_EACH_TIME.test(sql))
      names.set(sql, `${prefix}_${names.size}`)
    // The empty name is the protocol's own for a statement that is not kept.
    return names.get(sql) ?? ''
  }
}

/** A plan made for a small table reads all of it, and a burst outgrows that long before the next vacuum drops it. */
export function renewPlans(pool: pg.Pool): void {
  const uses = new WeakMap<pg.PoolClient, number>()
  pool.on('acquire', (client) => {
    const count = (uses.get(client) ?? 0) + 1
    uses.set(client, count)
    // If the connection is lost, the statement behind this one says so.
    if (count % USES_OF_A_PLAN === 0) client.query('DISCARD PLANS').catch(() => {})
  })
}
