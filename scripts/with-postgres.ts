// Runs a command with TEST_DATABASE_URL naming a throw-away Postgres server: npx tsx scripts/with-postgres.ts COMMAND…
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { Cluster } from '../e2e/fixtures/postgres.ts'

const [command, ...args] = process.argv.slice(2)
if (!command) throw new Error('Give the command to run, such as: npx vitest run --project db')
const cluster = await Cluster.create()
try {
  const child = spawn(command, args, { stdio: 'inherit', env: { ...process.env, TEST_DATABASE_URL: cluster.url } })
  process.exitCode = (await once(child, 'exit'))[0] ?? 1
} finally {
  await cluster.dispose()
}
