import { noteOf } from '../../client/gate.ts'
import { describeDecision, type GateDecision } from '../../client/index.ts'
import type { JsonObject } from '../../contract/common.ts'
import { messageOf } from '../../contract/errors.ts'
import { isJsonObject, objectOf } from '../../contract/json.ts'
import { type Gated, gate } from '../gate.ts'
import type { Catalog } from './catalog.ts'
import { declaredBy, paramHeaders } from './declared.ts'
import { type RpcCall, type RpcReply, refusal } from './messages.ts'
import type { RelayOptions } from './relay.ts'
import { type Conversation, converse, type Parties } from './rounds.ts'

export interface ProxyContext extends Parties, Pick<RelayOptions, 'beckon' | 'serverName' | 'waitSeconds'> {
  catalog: Catalog
}

const stillPending = ({ request_url }: GateDecision): string =>
  `This call has not run: it is still waiting for a person's approval at ${request_url}. Do other work, then repeat it with exactly the same arguments. That joins the same request and asks nobody twice. Do not look for another route to the same effect.`

function failureOf(reply: RpcReply): string | undefined {
  if ('error' in reply) return reply.error.message
  if (reply.result.isError !== true) return undefined
  return [reply.result.content]
    .flat()
    .map((block) => objectOf(block).text ?? '')
    .join('\n')
}

function withNote(reply: RpcReply, text: string | undefined): RpcReply {
  if (text === undefined) return reply
  if ('error' in reply) return { error: { ...reply.error, message: `${reply.error.message}\n${text}` } }
  const { content } = reply.result
  return Array.isArray(content) ? { result: { ...reply.result, content: [...content, { type: 'text', text }] } } : reply
}

/** One `tools/call`. It reaches the server only after an allow, and then with the arguments that were allowed. */
export async function gatedCall(call: RpcCall, proxy: ProxyContext, conversation: Conversation): Promise<RpcReply> {
  const { name, arguments: args = {} } = call.params
  if (typeof name !== 'string' || !isJsonObject(args))
    return refusal(call, 'A tool call needs a name, and an object as its arguments.')
  const { beckon, catalog, serverName, waitSeconds } = proxy
  let tool: JsonObject
  let gated: Gated<RpcCall>
  try {
    tool = await catalog.find(call.params, conversation.signal)
    const asked = { ...declaredBy(tool, serverName), tool: name, args, join: true }
    gated = await gate(
      (each) => beckon.gate(each, { signal: conversation.signal, waitSeconds }),
      { input: call, call: asked },
      (edited) => ({ input: { ...call, params: { ...call.params, arguments: edited } }, call: asked }),
    )
  } catch (error) {
    return refusal(call, `This call has not run, because Beckon could not check it. ${messageOf(error)}`)
  }
  const { decision } = gated
  if (decision.decision === 'pending') return refusal(call, stillPending(decision))
  if (gated.problem) return refusal(call, `This call has not run. ${describeDecision(decision)}`)
  const allowed = gated.input
  const headers = paramHeaders(tool.inputSchema, allowed.params.arguments)
  return withNote(
    await beckon.run(decision, () => converse(allowed, proxy, conversation, headers), failureOf),
    noteOf(decision),
  )
}
