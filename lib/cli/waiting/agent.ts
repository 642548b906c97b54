import { constants } from 'node:os'
import { Beckon } from '../../client/beckon.ts'
import { agentConnection } from '../../runner/connection.ts'
import { oneLine } from '../output.ts'
import type { WaitFlags } from './flags.ts'

/** Long enough for a restart, and short enough that a wrong address is soon reported. */
const RETRY_SECONDS = 5
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

export function agentFor({ session }: WaitFlags): Beckon {
  const { url, secret } = agentConnection()
  return new Beckon({ url, key: secret, session, cwd: process.cwd(), retrySeconds: RETRY_SECONDS })
}

type Fields = Pick<WaitFlags, 'context' | 'urgency'> & { timeout_ms?: number }

export function fieldsOf({ context, urgency, timeout }: WaitFlags): Fields {
  return { context, urgency, timeout_ms: timeout && timeout * 1000 }
}

/** Beckon's own words go to standard error, which leaves standard output to the answer or the command. */
export function remark(...sentences: (string | false | null | undefined)[]): void {
  const text = sentences.filter(Boolean).join(' ')
  if (text) console.error(`beckon: ${oneLine(text)}`)
}

export const sayWaiting = (url: string | null): void => remark('Waiting for a person:', url)

/** Ends this process as that signal would, so that a calling shell stops its loop too. */
export function endBy(signal: NodeJS.Signals): never {
  if (STOP_SIGNALS.some((each) => each === signal)) process.removeAllListeners(signal).kill(process.pid, signal)
  return process.exit(128 + constants.signals[signal])
}

/** Waits for a person. A signal first aborts the wait, which withdraws the request, and then ends this process. */
export async function untilStopped<Result>(wait: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const stop = new AbortController()
  const abort = (signal: NodeJS.Signals): void => stop.abort(signal)
  for (const signal of STOP_SIGNALS) process.on(signal, abort)
  try {
    return await wait(stop.signal)
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, abort)
    if (stop.signal.aborted) endBy(stop.signal.reason)
  }
}
