import { PrismaPg } from '@prisma/adapter-pg'
import type pg from 'pg'
import { Prisma, PrismaClient } from './prisma/client.ts'

/** Only what the driver cannot fail to send: Postgres would not hear of that failure, and would commit the rest. */
export type SqlValue = string | number | boolean | Date | null | readonly string[] | Prisma.Sql

type Tag = <Row = unknown>(text: TemplateStringsArray, ...values: SqlValue[]) => Promise<Row[]>

/** Runs SQL that Prisma's client cannot express, as a tagged template whose values are parameters. */
export interface Sql extends Tag {
  /**
   * For the few statements that every agent's call waits on, where Prisma's client costs several times what the
   * database does. Postgres keeps the plan, so the text must be fixed, and the best plan the same for any values.
   */
  prepared: Tag
}

export type Query = (config: pg.QueryConfig & { query_timeout?: number | undefined }) => Promise<pg.QueryResult>

export const ENDED = 'A statement was sent after its transaction had ended.'

const names = new Map<string, string>()

export function prepared(strings: TemplateStringsArray, parts: SqlValue[]): pg.QueryConfig {
  const { text, values } = Prisma.sql(strings, ...parts)
  if (!names.has(text)) names.set(text, `beckon_${names.size}`)
  return { name: names.get(text), text, values }
}

/** A prepared statement is given up after `timeoutMs`. */
export function sqlOn(query: Query, timeoutMs: number | undefined): Sql {
  const sql: Tag = async (strings, ...parts) => {
    const { text, values } = Prisma.sql(strings, ...parts)
    return (await query({ text, values })).rows
  }
  const preparedSql: Tag = async (strings, ...parts) =>
    (await query({ query_timeout: timeoutMs, ...prepared(strings, parts) })).rows
  return Object.assign(sql, { prepared: preparedSql })
}

/** Postgres plans a statement afresh each time if knowing an array's length helps, so this hides the length. */
export const textArray = (items: readonly string[]): Prisma.Sql => Prisma.sql`(SELECT ${items}::text[])::text[]`

/** Prisma's filter for this very text. By itself it would pass `%` and `_` on to LIKE as wildcards. */
export const containing = (text: string): { contains: string } => ({ contains: text.replace(/[\\%_]/g, '\\$&') })

/** A table's row as `to_json` gives it. */
export type JsonRow = Record<string, unknown>

type Model<Name extends Prisma.ModelName> = Prisma.TypeMap['model'][Name]['payload']['scalars']

const columnOf = (field: string): string => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)

/** Never connects: it is asked only for each model's fields. */
const schema = new PrismaClient({ adapter: new PrismaPg({}) })
const FIELDS = new Map(
  Object.values(Prisma.ModelName).map((model) => {
    const { fields } = schema[model.replace(/^./, (letter) => letter.toLowerCase()) as Uncapitalize<typeof model>]
    return [model, Object.values(fields).map(({ name, typeName }) => ({ name, typeName, column: columnOf(name) }))]
  }),
)

/** The row as Prisma's client would have given it. Whole rows travel as JSON, so no list of columns can fall behind. */
export function toModel<Name extends Prisma.ModelName>(model: Name, row: JsonRow): Model<Name> {
  const fields: Record<string, unknown> = {}
  for (const { name, typeName, column } of FIELDS.get(model) ?? []) {
    const value = row[column]
    if (value !== undefined)
      fields[name] = typeName === 'DateTime' && value !== null ? new Date(value as string) : value
  }
  return fields as Model<Name>
}

/** `(columns) VALUES (values)` for a model. */
export const valuesOf = (model: Record<string, SqlValue>): Prisma.Sql =>
  Prisma.sql`(${Prisma.raw(columnOf(Object.keys(model).join(', ')))}) VALUES (${Prisma.join(Object.values(model))})`
