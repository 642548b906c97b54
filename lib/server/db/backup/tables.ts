import type pg from 'pg'

export interface Table {
  name: string
  /** Each column's name with its type. */
  columns: Record<string, string>
}

/** Read from the catalogue, so that a new table is in every backup with no change here. */
export async function listTables(client: pg.PoolClient): Promise<Table[]> {
  const { rows } = await client.query<Table>(`
    SELECT c.relname AS name, json_object_agg(a.attname, format_type(a.atttypid, a.atttypmod) ORDER BY a.attnum) AS columns
    FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
    WHERE c.relkind = 'r' AND c.relnamespace = quote_ident(current_schema())::regnamespace AND c.relname <> '_prisma_migrations'
    GROUP BY 1 ORDER BY 1`)
  return rows
}
