import { randomBytes } from 'node:crypto'
import pg from 'pg'

export interface ScratchDatabase {
  url: string
  drop(): Promise<void>
}

async function runOn(serverUrl: string, sql: string): Promise<void> {
  const client = new pg.Client(serverUrl)
  await client.connect()
  await client.query(sql).finally(() => client.end())
}

/** An empty database on the server in `TEST_DATABASE_URL`; null without one, when tests use the embedded database. */
export async function createScratchDatabase(
  serverUrl: string | undefined = process.env.TEST_DATABASE_URL,
): Promise<ScratchDatabase | null> {
  if (!serverUrl) return null
  const name = `beckon_test_${randomBytes(6).toString('hex')}`
  await runOn(serverUrl, `CREATE DATABASE ${name}`)
  const url = new URL(serverUrl)
  url.pathname = `/${name}`
  return { url: url.href, drop: () => runOn(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`) }
}
