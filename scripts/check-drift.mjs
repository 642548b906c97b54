// Fails unless the migrations build exactly the Prisma schema.
// npx tsx scripts/with-postgres.ts node scripts/check-drift.mjs
import { spawnSync } from 'node:child_process'
import pg from 'pg'

const DRIFT = 2

if (!process.env.TEST_DATABASE_URL) {
  console.error('This needs a Postgres server: npx tsx scripts/with-postgres.ts node scripts/check-drift.mjs')
  process.exit(1)
}
const shadow = new URL(process.env.TEST_DATABASE_URL)
const name = `beckon_shadow_${process.pid}`
shadow.pathname = `/${name}`
const server = new pg.Client(process.env.TEST_DATABASE_URL)
await server.connect()
await server.query(`CREATE DATABASE ${name}`)
const sides = ['--from-migrations', 'prisma/migrations', '--to-schema', 'prisma/schema.prisma']
const { status } = spawnSync('npx', ['prisma', 'migrate', 'diff', ...sides, '--exit-code'], {
  stdio: 'inherit',
  env: { ...process.env, SHADOW_DATABASE_URL: shadow.href, CHECKPOINT_DISABLE: '1' },
})
await server.query(`DROP DATABASE ${name} WITH (FORCE)`)
await server.end()

if (status === DRIFT)
  console.error('The migrations and the schema differ. Write the missing one: npm run migration -- NAME')
else if (status !== 0)
  console.error("The check could not run. It needs Prisma's schema engine, which the Prisma CLI downloads.")
process.exit(status ?? 1)
