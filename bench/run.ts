// Beckon beside its peer and the floor, in one run: npm run bench [-- --only trips,waiters,history --database server]
import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { Cluster } from '../e2e/fixtures/postgres.ts'
import { BuiltServer } from '../e2e/fixtures/server.ts'
import { startTeam, type Team } from '../e2e/fixtures/team.ts'
import { beckonSubject, measureGate } from './beckon.ts'
import { floorSubject } from './floor.ts'
import { measureHistory } from './history.ts'
import { CLIENTS, measureTrips, p50 } from './measure.ts'
import { librarySubject, serverSubject } from './peer/subjects.ts'
import { measureWaiters } from './waiters.ts'

const PARTS = ['peer', 'trips', 'waiters', 'history']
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

const report = (name: string, figures: unknown): void => console.log(`${name}: ${JSON.stringify(figures)}`)

async function withBeckon(postgres: string | null, work: (team: Team) => Promise<void>): Promise<void> {
  const server = await BuiltServer.create({ postgres, env: { BECKON_BACKUP_MINUTES: '0' } })
  await startTeam(server)
    .then(work)
    .finally(() => server.dispose())
}

const cluster = await Cluster.create()
try {
  const [settings] = await cluster.query(
    "SELECT current_setting('server_version') postgres, current_setting('fsync') fsync",
  )
  report('machine', { cores: cpus().length, cpu: cpus()[0]?.model, node: process.version, ...settings })
  if (parts.includes('peer')) {
    const floor = await floorSubject(cluster.url)
    report('floor', { insert_p50_ms: await p50(floor.insert, 1000), ...(await measureTrips(floor)) })
    report('LangGraph library', await measureTrips(await librarySubject(cluster.url)))
    report('LangGraph development server', await measureTrips(await serverSubject()))
  }
  for (const database of databases) {
    const postgres = database === 'server' ? cluster.url : null
    if (parts.includes('trips'))
      await withBeckon(postgres, async (team) => {
        report(`${database}, ${CLIENTS} agents`, await measureTrips(await beckonSubject(team, CLIENTS)))
        report(`${database}, one agent`, await measureTrips(await beckonSubject(team, 1)))
        report(`${database}, gate`, await measureGate(team))
      })
    if (parts.includes('waiters'))
      await withBeckon(postgres, async (team) => report(`${database}, waiters`, await measureWaiters(team, WAITERS)))
    if (parts.includes('history'))
      await withBeckon(postgres, (small) =>
        withBeckon(postgres, async (large) =>
          report(`${database}, history`, await measureHistory(small, large, Number(values.rows ?? ROWS[database]))),
        ),
      )
  }
} finally {
  await cluster.dispose()
}
