import type { JsonObject } from '../../contract/common.ts'
import type { Errand } from './turns.ts'
import type { HookEvent } from './types.ts'

const EVENT = 'BeckonErrand'

/** Starts this hook again, as a process that outlives it, with the errand as its event. */
export function sendOnErrand(errand: Errand, { cwd }: JsonObject, sent: () => void): void {
  const { spawn } = process.getBuiltinModule('node:child_process')
  const child = spawn(process.execPath, process.argv.slice(1), { detached: true, stdio: ['pipe', 'ignore', 'ignore'] })
  for (const each of [child, child.stdin]) each.on('error', sent)
  child.stdin.end(JSON.stringify({ hook_event_name: EVENT, cwd, errand }), sent)
}

export const readErrand = ({ hook_event_name: event, errand }: JsonObject): HookEvent | null =>
  event === EVENT ? { type: 'errand', errand: errand as Errand } : null
