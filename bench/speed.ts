import type { Team } from '../e2e/fixtures/team.ts'
import { beckonSubject, gateCalls } from './beckon.ts'
import { floorSubject } from './floor.ts'
import { CLIENTS, report, round } from './measure.ts'
import { librarySubject, serverSubject } from './peer/subjects.ts'
import { type Call, compareCalls, compareTrips, type Subject } from './turns.ts'

const [FLOOR, LIBRARY, PEER_SERVER] = ['floor', 'LangGraph library', 'LangGraph development server'] as const
const ratio = (value: number | undefined, to: number | undefined): number => round(Number(value) / Number(to))

/** Round trips and gate calls of each Beckon in `teams`, beside the floor and the peer on the Postgres at `url`. */
export async function measureSpeed(url: string, teams: Map<string, Team>): Promise<void> {
  const floor = await floorSubject(url)
  const subjects = new Map<string, Subject>([[FLOOR, floor]])
  try {
    const calls = new Map<string, Call>([[FLOOR, floor.insert]])
    for (const [database, team] of teams)
      for (const [by, call] of Object.entries(await gateCalls(team))) calls.set(`${database}, gate by ${by}`, call)
    const times = await compareCalls(calls)
    for (const [name, figures] of times)
      report(name, { ...figures, to_floor: ratio(figures.p50_ms, times.get(FLOOR)?.p50_ms) })

    subjects.set(LIBRARY, await librarySubject(url)).set(PEER_SERVER, await serverSubject())
    for (const [database, team] of teams) {
      subjects.set(`${database}, ${CLIENTS} agents`, await beckonSubject(team, CLIENTS))
      subjects.set(`${database}, one agent`, await beckonSubject(team, 1))
    }
    const trips = await compareTrips(subjects)
    for (const [name, figures] of trips) {
      const to = (other: string): number => ratio(figures.trips_per_second, trips.get(other)?.trips_per_second)
      report(name, { ...figures, to_library: to(LIBRARY), to_peer_server: to(PEER_SERVER) })
    }
  } finally {
    for (const subject of subjects.values()) await subject.close()
  }
}
