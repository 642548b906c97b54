import pg from 'pg'
import { StartupError } from '../startup-error.ts'

const OLDEST_MAJOR = 15

interface Facts {
  major: number
  encoding: string
}

/** Fails with one line if the Postgres server is out of reach or unfit. The line never holds the password. */
export async function checkServer(url: string): Promise<void> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 })
  client.on('error', () => {})
  const where = `database "${client.database}" at ${client.host}:${client.port}`
  let facts: Facts
  try {
    await client.connect()
    const { rows } = await client.query(
      "SELECT current_setting('server_version_num')::int / 10000 AS major, current_setting('server_encoding') AS encoding",
    )
    facts = rows[0]
  } catch (error) {
    // A host with several addresses fails with a code and no message.
    const { message, code } = error as NodeJS.ErrnoException
    throw new StartupError(
      `Cannot connect to the ${where} (${message || code}). Check DATABASE_URL, and that Postgres is running.`,
    )
  } finally {
    await client.end()
  }
  if (facts.major < OLDEST_MAJOR)
    throw new StartupError(`The ${where} runs on Postgres ${facts.major}. Beckon needs ${OLDEST_MAJOR} or later.`)
  if (facts.encoding !== 'UTF8')
    throw new StartupError(
      `The ${where} has the encoding ${facts.encoding}. Create it with ENCODING 'UTF8' TEMPLATE template0.`,
    )
}
