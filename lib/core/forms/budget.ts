const STEPS = 400_000

let left = Number.POSITIVE_INFINITY

/** Counts work. Steps, not time, so that a slow device draws the same form as a fast one. */
export function spend(steps: number): void {
  left -= steps
  if (left < 0) throw new RangeError('The schema takes too much work to draw.')
}

/** Runs synchronous work, or gives undefined when it overruns the budget or the stack. Nested calls share one budget. */
export function withinBudget<T>(work: () => T): T | undefined {
  if (left !== Number.POSITIVE_INFINITY) return work()
  left = STEPS
  try {
    return work()
  } catch (error) {
    if (error instanceof RangeError) return undefined
    throw error
  } finally {
    left = Number.POSITIVE_INFINITY
  }
}
