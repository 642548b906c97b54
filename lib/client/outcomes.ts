import type { Outcome } from '../contract/gate.ts'
import { storable } from '../core/wording/clip.ts'
import type { Api } from './api.ts'
import { reportOutcome } from './routes.ts'
import { messageOf } from './text.ts'

const ERROR_LENGTH = 4000

export function withStorableError(outcome: Outcome): Outcome {
  return { ...outcome, error: outcome.error && storable(outcome.error, ERROR_LENGTH) }
}

/** What a failure looks like where it is a returned value and not a thrown one: its text, or undefined. */
export type FailureOf<T> = (result: T) => string | undefined

/** Runs an allowed call and reports how it went. A failed report never hides the call's result or its error. */
export async function runAndReport<T>(
  api: Api,
  callId: string,
  run: () => T | Promise<T>,
  failureOf?: FailureOf<T>,
): Promise<T> {
  const report = (outcome: Omit<Outcome, 'call_id'>): Promise<unknown> =>
    api
      .call(reportOutcome, { body: withStorableError({ call_id: callId, ...outcome }) })
      .catch((error) => console.warn(`Beckon did not record the outcome of ${callId}: ${messageOf(error)}`))
  let result: T
  try {
    result = await run()
  } catch (error) {
    const interrupted = error instanceof Error && error.name === 'AbortError'
    await report({ ok: false, error: messageOf(error), interrupted })
    throw error
  }
  const error = failureOf?.(result)
  await report({ ok: error === undefined, error })
  return result
}
