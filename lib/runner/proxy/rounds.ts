import { ProtocolErrorCode } from '@modelcontextprotocol/client'
import type { JsonObject } from '../../contract/common.ts'
import { objectOf } from '../../contract/json.ts'
import { ELICIT, type Elicitations } from './elicitations.ts'
import { type RpcCall, type RpcReply, refusal } from './messages.ts'
import type { Upstream } from './upstream.ts'

const MAX_ROUNDS = 20

export interface Parties {
  upstream: Upstream
  elicitations: Elicitations
}

export interface Conversation {
  signal: AbortSignal
  /** Called when the call goes to the server. */
  begin(): void
  /** Hands the client the input requests that only it can serve, such as roots and sampling. */
  askClient(inputRequests: JsonObject): Promise<JsonObject>
}

async function gatherInput(
  requests: JsonObject,
  { elicitations }: Parties,
  conversation: Conversation,
): Promise<JsonObject> {
  const entries = Object.entries(requests)
  const forInbox = entries.filter(([, request]) => objectOf(request).method === ELICIT)
  const forClient = entries.filter((entry) => !forInbox.includes(entry))
  const answers = await Promise.all(
    forInbox.map(async ([key, request]) => [
      key,
      await elicitations.ask(objectOf(request).params, conversation.signal),
    ]),
  )
  // With no request at all the server only wants to be called again, and the client sets the pace of that.
  const needsClient = forClient.length > 0 || entries.length === 0
  const fromClient = needsClient ? await conversation.askClient(Object.fromEntries(forClient)) : {}
  return { ...fromClient, ...Object.fromEntries(answers) }
}

/** Sends one call, and sends it again with each input that the server stops for, until it has a final reply. */
export async function converse(
  { method, params }: RpcCall,
  parties: Parties,
  conversation: Conversation,
  headers?: Record<string, string>,
): Promise<RpcReply> {
  const { signal } = conversation
  conversation.begin()
  // The client never sees the server's own state or questions, so whatever it sends in their place is dropped.
  let input: JsonObject = { requestState: undefined, inputResponses: undefined }
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const reply = await parties.upstream.request({ method, params: { ...params, ...input } }, { signal, headers })
    if ('result' in reply) {
      const { resultType, inputRequests, requestState } = reply.result
      if (resultType !== 'input_required') return reply
      input = { requestState, inputResponses: await gatherInput(objectOf(inputRequests), parties, conversation) }
      continue
    }
    const pages = objectOf(reply.error.data).elicitations
    if (reply.error.code !== ProtocolErrorCode.UrlElicitationRequired || !Array.isArray(pages) || pages.length === 0)
      return reply
    const answers = await Promise.all(pages.map((page) => parties.elicitations.ask(page, signal)))
    if (answers.some(({ action }) => action !== 'accept'))
      return refusal(
        { method, params },
        'The server needs a person to complete a step on its own page, and nobody did.',
      )
  }
  return refusal({ method, params }, `The server still wanted more input after ${MAX_ROUNDS} rounds.`)
}
