import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'

/** Anything that an agent can ask and a person can answer. */
export interface Subject {
  /** Resolves once the question is stored. `client` numbers the simultaneous callers. */
  ask(client: number): Promise<Asked>
  close(): Promise<void>
}

export interface Asked {
  /** Sends the answer, and resolves with the value that the agent went on with. */
  answer(value: string): Promise<{ resumed: unknown; at: number }>
}

export const CLIENTS = 32
const SAMPLES = 200
const RUNS = 3
const RUN_MS = 4000

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN
export const round = (value: number): number => Number(value.toPrecision(3))

/** The median milliseconds of `action`, one at a time, after as many again to warm up. */
export async function p50(action: () => Promise<unknown>, samples: number = SAMPLES): Promise<number> {
  const times: number[] = []
  for (let n = 0; n < 2 * samples; n++) {
    const start = performance.now()
    await action()
    times.push(performance.now() - start)
  }
  return round(median(times.slice(samples)))
}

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
  return (1000 * trips) / (performance.now() - start)
}

export interface TripFigures {
  trips_per_second: number
  ask_p50_ms: number
  woken_p50_ms: number
}

export async function measureTrips(subject: Subject): Promise<TripFigures> {
  try {
    await tripsPerSecond(subject)
    const [asks, wakes, rates]: [number[], number[], number[]] = [[], [], []]
    for (let n = 0; n < SAMPLES; n++) {
      const start = performance.now()
      const asked = await subject.ask(0)
      asks.push(performance.now() - start)
      // Long enough for the agent to be parked, as it is when a person answers.
      await sleep(10)
      const sent = performance.now()
      wakes.push((await answerChecked(asked)) - sent)
    }
    for (let run = 0; run < RUNS; run++) rates.push(await tripsPerSecond(subject))
    return {
      trips_per_second: round(median(rates)),
      ask_p50_ms: round(median(asks)),
      woken_p50_ms: round(median(wakes)),
    }
  } finally {
    await subject.close()
  }
}

/** The most resident memory, in MB, that a process has while `work` runs. It reads /proc, so it needs Linux. */
export async function peakMemory(pid: number | undefined, work: Promise<unknown>): Promise<number> {
  let peak = 0
  const sample = (): void => {
    try {
      peak = Math.max(peak, Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0))
    } catch {
      // It has just exited.
    }
  }
  const timer = setInterval(sample, 20)
  await work.finally(() => clearInterval(timer))
  sample()
  return Math.round(peak / 1024)
}
