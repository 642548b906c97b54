import type { AgentContext, ContextQuery } from '../contract/context.ts'
import type { BeckonError } from '../contract/errors.ts'
import type { BeckonRequest, NewRequest } from '../contract/requests.ts'

/** What the tools need of Beckon, as one agent. `/api/mcp` has it in process, and `beckon mcp` over REST. */
export interface Backend {
  /** Creates the request, or joins the identical one that is still pending. */
  createRequest(input: NewRequest, signal: AbortSignal): Promise<BeckonRequest>
  /** The request, as soon as it is settled or the wait is over. */
  waitForRequest(id: string, seconds: number, signal: AbortSignal): Promise<BeckonRequest>
  getContext(query: ContextQuery): Promise<AgentContext>
  /** What a model may be told of an error. */
  toBeckonError(error: unknown): BeckonError
}
