/** How some times lie against a target. */
export function spreadOf(taken: readonly number[], target: number): object {
  const [times, count] = [taken.toSorted((a, b) => a - b), taken.length]
  const at = (share: number): number => Math.round(times[Math.ceil(share * count) - 1] ?? Number.NaN)
  return {
    samples: count,
    p50_ms: at(0.5),
    p95_ms: at(0.95),
    max_ms: at(1),
    target_ms: target,
    p95_within_target: at(0.95) < target,
  }
}

/** The same for `count` times that it takes one after another. */
export async function spread(count: number, target: number, time: (index: number) => Promise<number>): Promise<object> {
  const times: number[] = []
  for (let index = 0; index < count; index++) times.push(await time(index))
  return spreadOf(times, target)
}
