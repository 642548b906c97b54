import { readdirSync, readFileSync } from 'node:fs'

export const CLIENTS = 32

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN
export const round = (value: number): number => Number(value.toPrecision(3))

export const report = (name: string, figures: unknown): void => console.log(`${name}: ${JSON.stringify(figures)}`)

/** A process and all below it. These read /proc, so they need Linux. */
function family(pid: number | undefined): (number | undefined)[] {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []
  return [pid, ...children.flatMap((child) => family(Number(child)))]
}

/** The resident memory, in MB, of a process with its children. */
export function memory(pid: number | undefined): number {
  const resident = (each: unknown): number =>
    Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${each}/status`, 'utf8'))?.[1] ?? 0)
  return Math.round(family(pid).reduce<number>((sum, each) => sum + resident(each), 0) / 1024)
}

/** The processor time that all threads of a process have had, in ms. */
export function processorMs(pid: number | undefined): number {
  const nanoseconds = (thread: string): number =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10)
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanoseconds(thread), 0) / 1e6
}

/** The most that `memory` is while `work` runs. */
export async function peakMemory(pid: number | undefined, work: Promise<unknown>): Promise<number> {
  let peak = 0
  const sample = (): void => {
    try {
      peak = Math.max(peak, memory(pid))
    } catch {
      // It has just exited.
    }
  }
  const timer = setInterval(sample, 20)
  await work.finally(() => clearInterval(timer))
  sample()
  return peak
}
