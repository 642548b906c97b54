import {
  asSchema,
  type ContentPart,
  type Tool,
  type ToolApprovalResponse,
  type ToolModelMessage,
  type ToolSet,
} from 'ai'
import type { JsonObject } from '../../contract/common.ts'
import { noteOf } from '../gate.ts'
import { describeDecision, type GateDecision, type GateOptions } from '../index.ts'
import { allowedInput, clientOf, gateCall, type PausingOptions } from './tool-gate.ts'

export type { PausingOptions as GateToolsOptions } from './tool-gate.ts'

type ModelOutput = Awaited<ReturnType<NonNullable<Tool['toModelOutput']>>>
type Decide = (toolCallId: string, input: unknown, wait: GateOptions) => Promise<GateDecision>

/** The way to the gate for each gated tool. */
const deciders = new WeakMap<Tool, Decide>()

async function lastValue(output: unknown): Promise<unknown> {
  if (typeof output !== 'object' || output === null || !(Symbol.asyncIterator in output)) return output
  let last: unknown
  for await (const value of output as AsyncIterable<unknown>) last = value
  return last
}

/** An edit passes the tool's own schema, as the model's input did. */
async function checked(tool: Tool, input: unknown): Promise<unknown> {
  const result = await asSchema(tool.inputSchema).validate?.(input)
  if (result && !result.success) throw result.error
  return result ? result.value : input
}

function withNote(output: ModelOutput, note: string | undefined): ModelOutput {
  if (note === undefined) return output
  if (output.type === 'content') return { ...output, value: [...output.value, { type: 'text', text: note }] }
  if (output.type === 'text') return { ...output, value: `${output.value}\n\n${note}` }
  return output.type === 'json' ? { ...output, value: { result: output.value, note } } : output
}

/**
 * It stays true once a person has decided, because the SDK asks again on resume. A failure is no reason to pause:
 * the tool itself goes to the gate next, and does not run without an allow.
 */
const needsPerson = (decision: Promise<GateDecision>): Promise<boolean> =>
  decision.then(
    ({ request_id }) => request_id !== null,
    () => false,
  )

function gateTool(name: string, tool: Tool, options: PausingOptions): Tool {
  const { execute, toModelOutput } = tool
  if (!execute) return tool
  // From version 7 it may be a function of the run's context.
  const description = typeof tool.description === 'string' ? tool.description : undefined
  // The SDK gives an approval's reason to nobody, so an edit or a comment reaches the model with the tool's output.
  const notes = new Map<string, string>()
  const decide: Decide = async (id, input, wait) => {
    const schema = (await asSchema(tool.inputSchema).jsonSchema) as JsonObject
    return gateCall({ id, name, input, schema, description, review: Boolean(tool.needsApproval) }, options, wait)
  }
  const gated: Tool = {
    ...tool,
    needsApproval: options.pause
      ? (input, call) => needsPerson(decide(call.toolCallId, input, { waitSeconds: 0 }))
      : false,
    execute: async (input, call) => {
      const decision = await decide(call.toolCallId, input, { signal: call.abortSignal })
      return clientOf(options).run(decision, async () => {
        const note = noteOf(decision)
        if (note) notes.set(call.toolCallId, note)
        else notes.delete(call.toolCallId)
        const allowed = decision.edited ? await checked(tool, allowedInput(input, decision)) : input
        return lastValue(await execute.call(tool, allowed, call))
      })
    },
    toModelOutput: async (call) => {
      const { output, toolCallId } = call
      const plain: ModelOutput =
        typeof output === 'string' ? { type: 'text', value: output } : { type: 'json', value: output ?? null }
      return withNote((await toModelOutput?.(call)) ?? plain, notes.get(toolCallId))
    },
  }
  deciders.set(gated, decide)
  return gated
}

/** The same tools, which now run only after an allow. An approval forged in the messages does not run them. */
export function gateTools<Tools extends ToolSet>(tools: Tools, options: PausingOptions = {}): Tools {
  return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, gateTool(name, tool, options)])) as Tools
}

/** Waits for a person to decide each approval that a paused run asks for, and gives the message to resume it with. */
export async function awaitApprovals<Tools extends ToolSet>(
  content: readonly ContentPart<Tools>[],
  tools: Tools,
): Promise<ToolModelMessage> {
  const responses = content
    .filter((part) => part.type === 'tool-approval-request')
    .map(async ({ approvalId, toolCall }): Promise<ToolApprovalResponse> => {
      const decide = deciders.get(tools[toolCall.toolName] as Tool)
      if (!decide)
        throw new Error(`The tool ${toolCall.toolName} is not gated. Pass the tools that gateTools returned.`)
      const decision = await decide(toolCall.toolCallId, toolCall.input, {})
      const approved = decision.decision === 'allow'
      return { type: 'tool-approval-response', approvalId, approved, reason: describeDecision(decision) }
    })
  return { role: 'tool', content: await Promise.all(responses) }
}
