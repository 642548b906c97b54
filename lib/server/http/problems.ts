import { randomUUID } from 'node:crypto'
import type { Logger } from 'pino'
import { BeckonError } from '../../contract/errors.ts'
import { DISK_FULL, databaseCode, isDatabaseDown } from '../db/database-errors.ts'

/** What a caller may be told of `error`. An unexpected one is logged in full and shown only by its trace id. */
export function toBeckonError(error: unknown, log: Logger): BeckonError {
  if (error instanceof BeckonError) return error
  if (isDatabaseDown(error)) {
    const code = databaseCode(error)
    const full = code === DISK_FULL
    log.warn({ code }, full ? 'The database has no room to write.' : 'The database cannot be reached.')
    const cause = full ? 'The disk of Beckon’s database is full.' : 'Beckon cannot reach its database.'
    return new BeckonError('unavailable', `${cause} Try again shortly.`)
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
