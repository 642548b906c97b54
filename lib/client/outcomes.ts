import { type Outcome, reportOutcome } from '../contract/gate.ts'
import type { Link } from './link.ts'

const ERROR_LENGTH = 4000

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** A tool's error can hold any bytes, and must not make Beckon refuse the report of it. */
export function withStorableError(outcome: Outcome): Outcome {
  return { ...outcome, error: outcome.error?.slice(0, ERROR_LENGTH).replace(/[\0\p{Surrogate}]/gu, '\uFFFD') }
}

/** What a failure looks like where it is a returned value and not a thrown one: its text, or undefined. */
export type FailureOf<T> = (result: T) => string | undefined

/** Runs an allowed call and reports how it went. A failed report never hides the call's result or its error. */
export async function runAndReport<T>(
  link: Link,
  callId: string,
  run: () => T | Promise<T>,
  failureOf?: FailureOf<T>,
): Promise<T> {
  const report = (outcome: Omit<Outcome, 'call_id'>): Promise<unknown> =>
    link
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
