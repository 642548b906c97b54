// An agent's pattern can take a quarter of a second to give up on, so schemas are checked on a thread of their own.
import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import type { JsonSchema } from '../../contract/common.ts'
import { stringifyJson } from '../../contract/json.ts'
import { isQuickToCheck, type Problem, valueProblems } from '../../core/json-schema/check.ts'
import { CHECK_WORKER } from '../package-files.ts'
import { turnsByKey } from '../turns.ts'
import type { Checks } from './check-worker.ts'

const IDLE_MS = 60_000

const agentsTurn = turnsByKey(1)
const oneAtATime = pLimit(1)
let worker: Worker | undefined
let idle: NodeJS.Timeout | undefined

function stopWorker(): void {
  void worker?.terminate()
  worker = undefined
}

async function ask(name: keyof Checks, args: unknown[]): Promise<unknown> {
  clearTimeout(idle)
  worker ??= new Worker(CHECK_WORKER)
  worker.postMessage({ name, args: stringifyJson(args) })
  try {
    return (await once(worker, 'message'))[0]
  } catch (error) {
    stopWorker()
    throw error
  } finally {
    worker?.unref()
    idle = setTimeout(stopWorker, IDLE_MS).unref()
  }
}

/** Runs a check for the agent whose schema it is. Agents take turns, so a check waits for at most one of each other's. */
export function runCheck<Name extends keyof Checks>(
  agentId: string,
  name: Name,
  ...args: Parameters<Checks[Name]>
): Promise<ReturnType<Checks[Name]>> {
  return agentsTurn(agentId, () => oneAtATime(ask, name, args)) as Promise<ReturnType<Checks[Name]>>
}

/** What is wrong with a value. Most answers are short free text or a choice, which need no thread. */
export async function checkValue(agentId: string, schema: JsonSchema, value: unknown): Promise<Problem[]> {
  return isQuickToCheck(schema, value)
    ? valueProblems(schema, value)
    : runCheck(agentId, 'valueProblems', schema, value)
}
