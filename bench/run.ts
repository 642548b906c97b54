// Beckon beside its peer and the floor, in one run: npm run bench [-- --only trips,crowding,waiters,history,idle --database server]
import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { Cluster } from '../e2e/fixtures/postgres.ts'
import { BuiltServer } from '../e2e/fixtures/server.ts'
import { startTeam, type Team } from '../e2e/fixtures/team.ts'
import { measureCrowding } from './crowding.ts'
import { measureHistory } from './history.ts'
import { measureIdle } from './idle.ts'
import { report } from './measure.ts'
import { measureSpeed } from './speed.ts'
import { measureWaiters } from './waiters.ts'

const PARTS = ['trips', 'crowding', 'waiters', 'history', 'idle']
const ROWS = { server: 1_000_000, embedded: 100_000 }
const WAITERS = 10_000

const { values } = parseArgs({
  options: {
    only: { type: 'string', default: PARTS.join() },
    database: { type: 'string', default: 'server,embedded' },
    rows: { type: 'string' },
  },
})

function chosen<T extends string>(flag: 'only' | 'database', choices: T[]): T[] {
  const unknown = values[flag].split(',').find((name) => !choices.includes(name as T))
  if (unknown !== undefined) throw new Error(`--${flag} takes ${choices.join(', ')}, not "${unknown}".`)
  return choices.filter((name) => values[flag].split(',').includes(name))
}
const parts = chosen('only', PARTS)
const databases = chosen('database', ['server', 'embedded'])

/** Runs `work` with one fresh Beckon for each of `places`: a Postgres server, or null for the embedded database. */
async function withBeckons(places: (string | null)[], work: (...teams: Team[]) => Promise<void>): Promise<void> {
  const [postgres, ...others] = places
  if (postgres === undefined) return work()
  const server = await BuiltServer.create({ postgres, env: { BECKON_BACKUP_MINUTES: '0' } })
  await startTeam(server)
    .then((team) => withBeckons(others, (...teams) => work(team, ...teams)))
    .finally(() => server.dispose())
}

const cluster = await Cluster.create()
try {
  const [settings] = await cluster.query(
    "SELECT current_setting('server_version') postgres, current_setting('fsync') fsync",
  )
  report('machine', { cores: cpus().length, cpu: cpus()[0]?.model, node: process.version, ...settings })
  const placeOf = (database: string): string | null => (database === 'server' ? cluster.url : null)
  if (parts.includes('trips'))
    await withBeckons(databases.map(placeOf), (...teams) =>
      measureSpeed(cluster.url, new Map(teams.map((team, index) => [`Beckon, ${databases[index]}`, team]))),
    )
  if (parts.includes('idle')) report('idle', await measureIdle())
  for (const database of databases) {
    const place = placeOf(database)
    if (parts.includes('crowding'))
      await withBeckons([place], async (team) => report(`${database}, crowding`, await measureCrowding(team)))
    if (parts.includes('waiters'))
      await withBeckons([place], async (team) => report(`${database}, waiters`, await measureWaiters(team, WAITERS)))
    if (parts.includes('history'))
      await withBeckons([place, place], async (small, large) =>
        report(`${database}, history`, await measureHistory(small, large, Number(values.rows ?? ROWS[database]))),
      )
  }
} finally {
  await cluster.dispose()
}
