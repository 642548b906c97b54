// A shared machine's speed drifts from minute to minute, so whatever is compared takes turns.
import { setTimeout as sleep } from 'node:timers/promises'
import { CLIENTS, median, round } from './measure.ts'

/** Anything that an agent can ask and a person can answer. */
export interface Subject {
  /** Resolves once the question is stored. `client` numbers the simultaneous callers. */
  ask(client: number): Promise<Asked>
  /** Stops or continues whatever it does by itself that would slow the others' turns. */
  setResting?(resting: boolean): void
  close(): Promise<void>
}

export interface Asked {
  /** Sends the answer, and resolves with the value that the agent went on with. */
  answer(value: string): Promise<{ resumed: unknown; at: number }>
}

export interface TripFigures {
  trips_per_second: number
  each_round: number[]
  ask_p50_ms: number
  woken_p50_ms: number
}

export interface CallFigures {
  p50_ms: number
  /** The medians of the quickest and the slowest turn. */
  turns_ms: [number, number]
  /** Of the calls that count as warming up. */
  early_p50_ms: number
}

export type Call = () => Promise<unknown>

const TRIP_ROUNDS = 9
const RUN_MS = 4000
const SINGLE_TRIPS = 40
const CALL_ROUNDS = 40
const CALLS_A_TURN = 100

async function answerChecked(asked: Asked): Promise<number> {
  const value = `answer ${Math.random()}`
  const { resumed, at } = await asked.answer(value)
  if (resumed !== value) throw new Error(`The agent went on with ${JSON.stringify(resumed)}, not with its answer.`)
  return at
}

async function tripsPerSecond(subject: Subject): Promise<number> {
  const start = performance.now()
  let trips = 0
  const client = async (_: unknown, index: number): Promise<void> => {
    for (; performance.now() - start < RUN_MS; trips++) await answerChecked(await subject.ask(index))
  }
  await Promise.all(Array.from({ length: CLIENTS }, client))
  return round((1000 * trips) / (performance.now() - start))
}

async function timeTrip(subject: Subject): Promise<{ ask: number; woken: number }> {
  const start = performance.now()
  const asked = await subject.ask(0)
  const ask = performance.now() - start
  // Long enough for the agent to be parked, as it is when a person answers.
  await sleep(10)
  const sent = performance.now()
  return { ask, woken: (await answerChecked(asked)) - sent }
}

async function takeTurn(subject: Subject, work: () => Promise<unknown>): Promise<void> {
  subject.setResting?.(false)
  await work()
  subject.setResting?.(true)
}

/** After a run each to warm up, every round gives each subject one run of many clients and some trips one at a time. */
export async function compareTrips(subjects: Map<string, Subject>): Promise<Map<string, TripFigures>> {
  const results = [...subjects].map(([name, subject]) => ({
    ...{ name, subject },
    rates: [] as number[],
    trips: [] as { ask: number; woken: number }[],
  }))
  for (const { subject } of results) await takeTurn(subject, () => tripsPerSecond(subject))
  for (let turn = 0; turn < TRIP_ROUNDS; turn++)
    for (const { subject, rates, trips } of results)
      await takeTurn(subject, async () => {
        rates.push(await tripsPerSecond(subject))
        for (let n = 0; n < SINGLE_TRIPS; n++) trips.push(await timeTrip(subject))
      })
  return new Map(
    results.map(({ name, rates, trips }) => [
      name,
      {
        trips_per_second: median(rates),
        each_round: rates,
        ask_p50_ms: round(median(trips.map(({ ask }) => ask))),
        woken_p50_ms: round(median(trips.map(({ woken }) => woken))),
      },
    ]),
  )
}

async function timeTurn(call: Call): Promise<number[]> {
  const times: number[] = []
  while (times.length < CALLS_A_TURN) {
    const start = performance.now()
    await call()
    times.push(performance.now() - start)
  }
  return times
}

/** Times each call by itself, back to back within a turn. The first half of the rounds warms up. */
export async function compareCalls(calls: Map<string, Call>): Promise<Map<string, CallFigures>> {
  const results = [...calls].map(([name, call]) => ({ name, call, turns: [] as number[][] }))
  for (let turn = 0; turn < CALL_ROUNDS; turn++) for (const { call, turns } of results) turns.push(await timeTurn(call))
  const p50 = (times: number[]): number => round(median(times))
  return new Map(
    results.map(({ name, turns }) => {
      const [early, warm] = [turns.slice(0, CALL_ROUNDS / 2), turns.slice(CALL_ROUNDS / 2)]
      const turns_ms: [number, number] = [Math.min(...warm.map(p50)), Math.max(...warm.map(p50))]
      return [name, { p50_ms: p50(warm.flat()), turns_ms, early_p50_ms: p50(early.flat()) }]
    }),
  )
}
