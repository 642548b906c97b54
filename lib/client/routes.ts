import type * as agents from '../contract/agents.ts'
import type * as context from '../contract/context.ts'
import type * as gate from '../contract/gate.ts'
import type * as interactions from '../contract/interactions.ts'
import type { Operation } from '../contract/operation.ts'
import type * as requests from '../contract/request-operations.ts'
import type * as sessions from '../contract/session-operations.ts'

/** An operation without its schemas, which the hook has no time to load. The compiler holds it to the contract. */
const route = <O extends Operation>(method: O['method'], path: O['path']): O => ({ method, path }) as O

export const passGate = route<typeof gate.passGate>('POST', '/gate')
export const explainCall = route<typeof gate.explainCall>('POST', '/gate/explain')
export const reportOutcome = route<typeof gate.reportOutcome>('POST', '/outcomes')
export const createRequest = route<typeof requests.createRequest>('POST', '/requests')
export const getRequest = route<typeof requests.getRequest>('GET', '/requests/:id')
export const cancelRequest = route<typeof requests.cancelRequest>('POST', '/requests/:id/cancel')
export const startInteraction = route<typeof interactions.startInteraction>('POST', '/interactions')
export const readContext = route<typeof context.readContext>('GET', '/context')
export const endSession = route<typeof sessions.endSession>('POST', '/sessions/end')
export const proveIdentity = route<typeof agents.proveIdentity>('GET', '/identity')
export const reportSession = route<typeof sessions.reportSession>('POST', '/sessions/report')
export const proposePlan = route<typeof sessions.proposePlan>('POST', '/sessions/plan')
export const receiveMessages = route<typeof sessions.receiveMessages>('GET', '/messages')
export const acknowledgeMessage = route<typeof sessions.acknowledgeMessage>('POST', '/messages/:id/ack')
