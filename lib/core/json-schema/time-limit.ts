import { createContext, Script } from 'node:vm'

const context = createContext({ work: undefined })
const script = new Script('work()')

const MOST_TRIES = 6

/**
 * Runs pure, synchronous work, or gives undefined once it has used about `cpuMs` of processor time.
 * Node can only interrupt by the wall clock, so a try that was starved by a busy machine is made again, with longer.
 */
export function withinCpuTime<T>(cpuMs: number, work: () => T): T | undefined {
  context.work = work
  try {
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const before = process.cpuUsage()
      try {
        return script.runInContext(context, { timeout: Math.ceil(cpuMs * 1.25) * 2 ** tries })
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
      }
      const { user, system } = process.cpuUsage(before)
      if ((user + system) / 1000 >= cpuMs) break
    }
    return undefined
  } finally {
    context.work = undefined
  }
}
