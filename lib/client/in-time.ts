import { DEADLINE_HEADER, DECISION_MS, getDeadline } from '../contract/request-operations.ts'
import { type Caller, within } from './transport.ts'

const FIRST_REPLY_MS = 5000
/** A decision that is just in time still has to commit, and its reply to arrive. */
const LAST_REPLY_MS = DECISION_MS + 3000

const NOT_SENT = 'Beckon does not reply, so nothing was sent. Try again when it is back.'
const NO_REPLY = 'Beckon did not reply in time. Unless the request now shows this decision, it has failed for good.'

/** Sends each decision with a deadline in the server's own clock, and gives up on it only after that has passed. */
export function inTime(call: Caller): Caller {
  return async (operation, input) => {
    if (!operation.headers?.[DEADLINE_HEADER]) return call(operation, input)
    const { deadline } = await within(FIRST_REPLY_MS, NOT_SENT, input.signal, (signal) => call(getDeadline, { signal }))
    const headers = { ...input.headers, [DEADLINE_HEADER]: deadline }
    return within(LAST_REPLY_MS, NO_REPLY, input.signal, (signal) => call(operation, { ...input, headers, signal }))
  }
}
