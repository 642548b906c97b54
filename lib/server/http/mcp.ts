import {
  createMcpHandler,
  localhostAllowedOrigins,
  originValidationResponse,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server'
import { BeckonError } from '../../contract/errors.ts'
import { changeJson, unmarkText } from '../../core/mcp/exact-numbers.ts'
import type { Context } from '../context.ts'
import { createMcpServer } from '../mcp/server.ts'
import { serviceBackend } from '../mcp/service-backend.ts'
import type { AgentActor } from '../services/actor.ts'
import { parseBody } from './body.ts'
import { identify } from './credentials.ts'
import { waitWhileAllowed } from './lasting-access.ts'
import { toBeckonError } from './problems.ts'

async function requireAgent(ctx: Context, request: Request): Promise<AgentActor> {
  const actor = request.headers.has('authorization') ? await identify(ctx, request) : null
  if (actor?.type === 'agent') return actor
  throw new BeckonError('unauthenticated', 'MCP is for agents. Send "Authorization: Bearer KEY" with an agent’s key.')
}

/** A body that cannot be read, as the JSON-RPC error that an MCP client expects. It carries REST's problem. */
function unreadableResponse(error: BeckonError): Response {
  const code = error.code === 'unreadable' ? ProtocolErrorCode.ParseError : ProtocolErrorCode.InvalidRequest
  const body = { jsonrpc: '2.0', id: null, error: { code, message: error.message, data: error.toProblem() } }
  return Response.json(body, { status: error.status })
}

/**
 * The SDK answers a legacy call with a stream, and a client whose stream breaks hears nothing until its own timeout.
 * Held back until it is whole, the same reply fails at once when Beckon goes down, and the agent can call again.
 */
async function whole(response: Response): Promise<Response> {
  return response.body ? new Response(unmarkText(await response.text()), response) : response
}

/** Streamable HTTP for both protocol eras. The SDK's handler checks neither the origin nor the key. */
export async function serveMcp(ctx: Context, request: Request): Promise<Response> {
  const refused = originValidationResponse(request, [...localhostAllowedOrigins(), new URL(ctx.publicUrl).hostname])
  if (refused) return refused
  // Read the body before checking the key, which may be revoked during a slow upload.
  const parsedBody =
    request.method === 'POST' &&
    (await parseBody(request).catch((error) => unreadableResponse(toBeckonError(error, ctx.log))))
  const actor = await requireAgent(ctx, request)
  const backend = serviceBackend(
    ctx,
    actor,
    (error) => toBeckonError(error, ctx.log),
    (wait, gone) => waitWhileAllowed({ ctx, actor, request }, wait, gone),
  )
  const offerPage = new URL(request.url).searchParams.get('offer_page') === 'true'
  const handler = createMcpHandler(() => createMcpServer(backend, { offerPage }))
  if (request.method !== 'POST') return handler.fetch(request)
  if (parsedBody instanceof Response) return parsedBody
  const response = await handler.fetch(request, { parsedBody })
  return request.headers.has('mcp-method') ? changeJson(response, unmarkText) : whole(response)
}
