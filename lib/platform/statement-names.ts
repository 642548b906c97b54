/** Each connection keeps a plan for every name, and a list of ids gives a new text for each length. */
const MOST_NAMED = 300
/** Searches and pages of the trail: their best plan depends on the values, so they are planned each time. */
const PLANNED_EACH_TIME = /\bLIKE\b|\bFROM audit_(events|scopes) \w/

/** Names statements so that a Postgres server plans each once, which is most of what a short one costs it. */
export function statementNames(): (query: { sql: string }) => string {
  const names = new Map<string, string>()
  return ({ sql }) => {
    if (!names.has(sql) && names.size < MOST_NAMED && !PLANNED_EACH_TIME.test(sql))
      names.set(sql, `beckon_${names.size}`)
    // The empty name is the protocol's own for a statement that is not kept.
    return names.get(sql) ?? ''
  }
}
