import type { Sql } from '../../db/sql.ts'

/** A personal channel, and whom it reaches. Null is everybody, as for a mail server. */
export type Reachable = { id: string; kind: string; personId: string | null }

/** Keeps them from being deleted until the commit. The Slack app is there once for each person who has linked. */
export const lockPersonalChannels = (sql: Sql): Promise<Reachable[]> => sql<Reachable>`
  SELECT c.id, kind, coalesce(l.person_id, c.person_id) AS "personId"
  FROM channels c LEFT JOIN slack_links l USING (workspace_id)
  WHERE enabled AND personal AND (workspace_id IS NULL OR l.id IS NOT NULL) FOR KEY SHARE OF c`

export const reaches =
  (id: string) =>
  ({ personId }: Reachable): boolean =>
    personId === null || personId === id
