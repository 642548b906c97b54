import type pg from 'pg'
import { Batch, type Statement } from './batch.ts'
import { Prisma } from './prisma/client.ts'
import type { NameStatement } from './statement-names.ts'

/** Only what the driver cannot fail to send: Postgres would not hear of that failure, and would commit the rest. */
export type SqlValue = string | number | boolean | Date | null | readonly string[] | Prisma.Sql

/**
 * Runs a statement straight on the driver, as a tagged template whose values are parameters. It is for the statements
 * that every agent's call waits on, where Prisma's client costs several times what the database does.
 */
export type Sql = <Row = unknown>(text: TemplateStringsArray, ...values: SqlValue[]) => Promise<Row[]>

export function toStatement(strings: TemplateStringsArray, parts: SqlValue[], nameOf: NameStatement): Statement {
  const { text, values } = Prisma.sql(strings, ...parts)
  return { name: nameOf({ sql: text }), text, values }
}

/** Each statement by itself, on whichever connection is free. */
export function sqlOn(pool: pg.Pool, nameOf: NameStatement, timeoutMs?: number): Sql {
  return async <Row>(strings: TemplateStringsArray, ...parts: SqlValue[]) => {
    const batch = new Batch([toStatement(strings, parts, nameOf)], timeoutMs)
    await pool.query(batch)
    return batch.replies[0]?.rows as Row[]
  }
}

/** Postgres plans a statement afresh each time if knowing an array's length helps, so this hides the length. */
export const textArray = (items: readonly string[]): Prisma.Sql => Prisma.sql`(SELECT ${items}::text[])::text[]`

/** Prisma's filter for this very text. By itself it would pass `%` and `_` on to LIKE as wildcards. */
export const containing = (text: string): { contains: string } => ({ contains: text.replace(/[\\%_]/g, '\\$&') })

/** A table's row as `to_json` gives it. */
export type JsonRow = Record<string, unknown>

const TIME_COLUMN = /_(at|until)$/
const columns = new Map<string, { field: string; isTime: boolean }>()

function describe(column: string): { field: string; isTime: boolean } {
  const known = columns.get(column)
  if (known) return known
  const field = column.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())
  columns.set(column, { field, isTime: TIME_COLUMN.test(column) })
  return describe(column)
}

/** The row as Prisma's client would have given it. Whole rows travel as JSON, so no list of columns can fall behind. */
export function toModel<Model>(row: JsonRow): Model {
  const model: Record<string, unknown> = {}
  for (const column in row) {
    const value = row[column]
    const { field, isTime } = describe(column)
    model[field] = isTime && value !== null ? new Date(value as string) : value
  }
  return model as Model
}

/** `(columns) VALUES (values)` for a model. */
export function valuesOf(model: Record<string, SqlValue>): Prisma.Sql {
  const names = Object.keys(model).join(', ')
  const snakeCase = names.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)
  return Prisma.sql`(${Prisma.raw(snakeCase)}) VALUES (${Prisma.join(Object.values(model))})`
}
