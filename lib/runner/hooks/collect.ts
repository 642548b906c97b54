import { waitForRequest } from '../../client/requests.ts'
import { getRequest } from '../../client/routes.ts'
import type { BeckonRequest } from '../../contract/requests.ts'
import type { HookApi } from './api.ts'
import { saveTicket, takeTicket } from './tickets.ts'
import type { Hook, ToolUse } from './types.ts'
import { beginWait, endWait } from './waits.ts'

/** Asks on behalf of a tool, and waits. The same call again collects an answer that came after the wait ran out. */
export async function collect(
  hook: Hook,
  { session, name, input }: ToolUse,
  ask: (api: HookApi) => Promise<BeckonRequest>,
): Promise<BeckonRequest> {
  const api = hook.api()
  const subject = { tool: name, args: input }
  const ticket = takeTicket(session, subject)
  const earlier = ticket && (await api.call(getRequest, { params: { id: ticket.callId } }))
  const first = earlier && earlier.status !== 'cancelled' ? earlier : await ask(api)
  saveTicket(session, subject, { callId: first.id, consented: false, note: undefined })
  beginWait(hook, session, first.id)
  const request = await waitForRequest(api, first).finally(endWait)
  if (request.result) takeTicket(session, subject)
  return request
}
