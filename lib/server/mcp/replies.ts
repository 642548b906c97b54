import { inputRequired } from '@modelcontextprotocol/server'
import { LIMITS } from '../../contract/common.ts'
import { DEFAULT_TOOL_WAIT_SECONDS, HUMAN_WAIT, type ToolReply } from '../../contract/mcp-tools.ts'
import type { BeckonRequest, NewRequest } from '../../contract/requests.ts'
import { interactionResult } from '../../core/skills/result.ts'
import { structured, type ToolCall, type ToolResult } from './tool.ts'

const WHILE_PENDING = `Nobody has decided yet, and that is not consent. Do other work that does not depend on it, then call ${HUMAN_WAIT.name} with this request_id. Do not ask again.`

function toReply(request: BeckonRequest): ToolResult {
  const { id, status, result, url } = request
  const reply: ToolReply = { request_id: id, status, result, url }
  if (request.interaction) reply.interaction = interactionResult(request, new Date())
  return structured(status === 'pending' ? { ...reply, next: WHILE_PENDING } : reply)
}

export async function waitAndReply(
  id: string,
  waitSeconds: number | undefined,
  { backend, signal }: ToolCall,
): Promise<ToolResult> {
  const seconds = Math.min(waitSeconds ?? DEFAULT_TOOL_WAIT_SECONDS, LIMITS.waitSeconds)
  return toReply(await backend.waitForRequest(id, seconds, signal))
}

/** Sends a request and waits a while for it. Whatever the client says to the offer of its page decides nothing. */
export async function createAndReply(
  create: () => Promise<BeckonRequest>,
  wait_seconds: number | undefined,
  call: ToolCall,
): Promise<ToolResult> {
  if (call.offeredId !== undefined) return waitAndReply(call.offeredId, wait_seconds, call)
  const request = await create()
  if (request.status !== 'pending' || wait_seconds === 0) return toReply(request)
  if (!call.offerPage) return waitAndReply(request.id, wait_seconds, call)
  const page = inputRequired.elicitUrl({ message: 'A request is waiting for you in Beckon.', url: request.url })
  return inputRequired({ inputRequests: { page }, requestState: request.id })
}

export const sendAndReply = (
  { wait_seconds, ...input }: NewRequest & { wait_seconds?: number | undefined },
  call: ToolCall,
): Promise<ToolResult> => createAndReply(() => call.backend.createRequest(input, call.signal), wait_seconds, call)
