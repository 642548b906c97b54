import pg from 'pg'
import utils from 'pg/lib/utils.js'
import { serialize } from 'pg-protocol'

export interface Statement {
  /** Empty for one that is not kept. */
  name: string
  text: string
  values: unknown[]
}

export interface Reply {
  rows: Record<string, unknown>[]
  /** Postgres's tag, such as `COMMIT` or `UPDATE 1`. */
  tag: string
}

interface Column {
  name: string
  parse(text: string): unknown
}

/** The statements that each connection is known to have prepared, with their columns. */
const preparedOn = new WeakMap<pg.Connection, Map<string, Column[]>>()
/** The driver's own function takes a second argument, which is not the index that it would be given here. */
const valueMapper = (value: unknown): unknown => utils.prepareValue(value)

/**
 * Statements that travel as one query of the driver's: one packet each way, with the columns described only once for
 * a connection. After a failure Postgres skips the rest. The driver calls the `handle` methods as replies arrive.
 */
export class Batch extends pg.Query {
  /** One for each statement that has run. */
  readonly replies: Reply[] = []
  /** The driver's name for how long to wait before it hangs up. */
  readonly query_timeout: number | undefined
  readonly #statements: readonly Statement[]
  #prepared = new Map<string, Column[]>()
  #columns: Column[][] = []
  #rows: Reply['rows'] = []

  constructor(statements: readonly Statement[], timeoutMs?: number, done?: (error: Error | undefined) => void) {
    super('', done)
    this.#statements = statements
    this.query_timeout = timeoutMs
  }

  override submit = (connection: pg.Connection): void => {
    this.#prepared = preparedOn.get(connection) ?? this.#prepared
    preparedOn.set(connection, this.#prepared)
    const messages: Buffer[] = []
    for (const { name, text, values } of this.#statements) {
      const columns = this.#prepared.get(name)
      this.#columns.push(columns ?? [])
      // A statement that failed at its first run may have been prepared all the same, so its name is freed first.
      if (!columns) messages.push(serialize.close({ type: 'S', name }), serialize.parse({ name, text }))
      messages.push(serialize.bind({ statement: name, values, valueMapper }))
      if (!columns) messages.push(serialize.describe({ type: 'P' }))
      messages.push(serialize.execute())
    }
    if (connection.stream.writable) connection.stream.write(Buffer.concat([...messages, serialize.sync()]))
  }

  handleRowDescription({ fields }: { fields: pg.FieldDef[] }): void {
    const columns = fields.map(({ name, dataTypeID }) => ({ name, parse: pg.types.getTypeParser(dataTypeID) }))
    this.#columns[this.replies.length] = columns
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    const row: Record<string, unknown> = {}
    this.#columns[this.replies.length]?.forEach(({ name, parse }, index) => {
      const text = fields[index] ?? null
      row[name] = text === null ? null : parse(text)
    })
    this.#rows.push(row)
  }

  handleCommandComplete({ text: tag }: { text: string }): void {
    const name = this.#statements[this.replies.length]?.name
    if (name) this.#prepared.set(name, this.#columns[this.replies.length] ?? [])
    this.replies.push({ rows: this.#rows, tag })
    this.#rows = []
  }
}
