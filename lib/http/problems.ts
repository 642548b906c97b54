import { randomUUID } from 'node:crypto'
import type { Logger } from 'pino'
import { BeckonError } from '../contract/errors.ts'
import { isDatabaseDown } from '../platform/database-errors.ts'

/** What a caller may be told of `error`. An unexpected one is logged in full and shown only by its trace id. */
export function toBeckonError(error: unknown, log: Logger): BeckonError {
  if (error instanceof BeckonError) return error
  if (isDatabaseDown(error)) {
    log.warn('The database cannot be reached.')
    return new BeckonError('unavailable', 'Beckon cannot reach its database. Try again shortly.')
  }
  const trace = randomUUID()
  log.error({ err: error, trace }, 'A request failed.')
  return new BeckonError('internal', `Something went wrong in Beckon. Its log has the cause under trace ${trace}.`)
}

export function problemResponse(error: BeckonError): Response {
  const headers: Record<string, string> = { 'content-type': 'application/problem+json' }
  if (error.status === 401) headers['www-authenticate'] = 'Bearer'
  if (error.status === 429 || error.status === 503) headers['retry-after'] = String(error.retryAfterSeconds ?? 1)
  return new Response(JSON.stringify(error.toProblem()), { status: error.status, headers })
}
