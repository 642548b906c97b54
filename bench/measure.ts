import { readFileSync } from 'node:fs'

export const CLIENTS = 32

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN
export const round = (value: number): number => Number(value.toPrecision(3))

export const report = (name: string, figures: unknown): void => console.log(`${name}: ${JSON.stringify(figures)}`)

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
