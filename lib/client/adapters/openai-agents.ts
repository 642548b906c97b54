import { randomUUID } from 'node:crypto'
import type { FunctionTool, RunToolApprovalItem, Tool } from '@openai/agents'
import { getFunctionToolDisplayName } from '@openai/agents/utils'
import { messageOf } from '../../contract/errors.ts'
import { isJsonObject, parseJson, stringifyJson } from '../../contract/json.ts'
import { noteOf } from '../gate.ts'
import { describeDecision, type GateDecision, type GateOptions, NotAllowedError } from '../index.ts'
import {
  type AdapterOptions,
  allowedInput,
  clientOf,
  editRefusal,
  type FrameworkCall,
  gateCall,
  type PausingOptions,
  roundingRefusal,
  toToolCall,
} from './tool-gate.ts'

export type { AdapterOptions, PausingOptions as GateToolsOptions } from './tool-gate.ts'

/** The part of a `RunState` that takes approvals. */
export interface PausedRun {
  getInterruptions(): RunToolApprovalItem[]
  approve(item: RunToolApprovalItem): void
  reject(item: RunToolApprovalItem, options: { message: string }): void
}

type Decide = (
  call: Pick<FrameworkCall, 'id' | 'name' | 'input' | 'review'>,
  wait: GateOptions,
) => Promise<GateDecision>

/** The way to the gate for each gated tool, by its `invoke`, which survives the SDK's copies of a tool. */
const deciders = new WeakMap<object, Decide>()

/** The SDK catches what a tool throws, and by default returns it as text that begins so. */
const CAUGHT_ERROR = 'An error occurred while running the tool.'
const CONTENT_TYPES: unknown[] = ['text', 'image', 'file']

const failureOf = (output: unknown): string | undefined =>
  typeof output === 'string' && output.startsWith(CAUGHT_ERROR) ? output : undefined

/** With its namespace, as in `customers.remove`. */
const nameOf = (tool: { name: string }): string => getFunctionToolDisplayName(tool) ?? tool.name

function parseArguments(text: string): unknown {
  try {
    return parseJson(text)
  } catch {
    return text
  }
}

function withNote(output: unknown, note: string | undefined): unknown {
  if (note === undefined) return output
  if (typeof output === 'string') return `${output}\n\n${note}`
  const parts = [output].flat()
  const isContent = parts.length > 0 && parts.every((part) => isJsonObject(part) && CONTENT_TYPES.includes(part.type))
  return isContent ? [...parts, { type: 'text', text: note }] : { result: output, note }
}

function gateTool<Context>(tool: FunctionTool<Context>, options: PausingOptions): FunctionTool<Context> {
  const about = { description: tool.description, schema: tool.parameters }
  const decide: Decide = (call, wait) => gateCall({ ...about, ...call }, options, wait)
  const wantsReview: FunctionTool<Context>['needsApproval'] = async (...call) =>
    tool.needsApproval(...call).catch(() => true)

  // `this` is the copy that the SDK runs, which may have been put in a namespace after it was gated.
  const invoke: FunctionTool<Context>['invoke'] = async function (
    this: typeof tool | undefined,
    context,
    text,
    details,
  ) {
    const id = details?.toolCall?.callId ?? randomUUID()
    const input = parseArguments(text)
    let decision: GateDecision
    try {
      const refusal = roundingRefusal(input)
      if (refusal) throw new Error(refusal)
      const review = await wantsReview(context, input as string, id)
      decision = await decide({ id, name: nameOf(this ?? tool), input, review }, { signal: details?.signal })
      if (decision.decision !== 'allow') throw new NotAllowedError(decision)
    } catch (error) {
      // Returned, so that the model reads it and the run goes on. A tool with an output schema cannot return text.
      if (tool.outputSchema || details?.signal?.aborted) throw error
      return `This call has not run. ${messageOf(error)}`
    }
    const allowed = decision.edited ? stringifyJson(allowedInput(input, decision)) : text
    const output = await clientOf(options).run(decision, () => tool.invoke(context, allowed, details), failureOf)
    return tool.outputSchema ? output : withNote(output, noteOf(decision))
  }

  // This only explains: the SDK passes parsed input here and the model's own text to `invoke`, and they can differ.
  // A failure is no reason to pause, since `invoke` goes to the gate next.
  const needsApproval: FunctionTool<Context>['needsApproval'] = async function (
    this: typeof tool | undefined,
    context,
    input,
    id,
  ) {
    if (!options.pause) return false
    const review = await wantsReview(context, input, id)
    const call = toToolCall({ ...about, name: nameOf(this ?? tool), input, review }, options)
    const explained = await clientOf(options)
      .explain(call)
      .catch(() => null)
    return explained?.decision === 'pending'
  }
  deciders.set(invoke, decide)
  return { ...tool, invoke, needsApproval }
}

/** The same tools, of which the function tools now run only after an allow. */
export function gateTools<Context>(tools: Tool<Context>[], options: PausingOptions = {}): Tool<Context>[] {
  return tools.map((tool) => (tool.type === 'function' ? gateTool(tool as FunctionTool<Context>, options) : tool))
}

/** An approval that a tool outside `gateTools` asks for: a shell, a patch, or a tool of an MCP server. */
function ungatedCall({ rawItem, name, arguments: text }: RunToolApprovalItem): FrameworkCall {
  const id = `approval ${'callId' in rawItem ? rawItem.callId : (rawItem.id ?? rawItem.providerData?.id)}`
  if (rawItem.type === 'shell_call')
    return { id, name: 'shell', input: { command: rawItem.action.commands.join('\n') }, review: true }
  const { type, status, providerData, ...rest } = rawItem
  const input = text === undefined ? rest : parseArguments(text)
  const description = providerData?.server_label && `A tool of the MCP server ${providerData.server_label}.`
  return { id, name: name ?? type, input, description, review: true }
}

/**
 * Takes a paused run's approvals to the inbox, and records the decisions in `state`, ready for `run(agent, state)`.
 * With `waitSeconds`, those still pending by then stay as interruptions.
 */
export async function awaitApprovals<State extends PausedRun>(
  state: State,
  { waitSeconds, ...options }: AdapterOptions & Pick<GateOptions, 'waitSeconds'> = {},
): Promise<State> {
  const wait = { waitSeconds, signal: options.signal, onPending: options.onPending }
  const decideOne = async (item: RunToolApprovalItem): Promise<void> => {
    const { rawItem, agent, name = '' } = item
    const tool = agent.tools.find((each) => each.type === 'function' && nameOf(each) === name)
    const decide = tool?.type === 'function' ? deciders.get(tool.invoke) : undefined
    const decision = await (decide && rawItem.type === 'function_call'
      ? decide({ id: rawItem.callId, name, input: parseArguments(rawItem.arguments), review: true }, wait)
      : gateCall(ungatedCall(item), options, wait))
    if (decision.decision === 'pending') return
    if (decision.decision !== 'allow') state.reject(item, { message: describeDecision(decision) })
    else if (decision.edited && !decide) state.reject(item, { message: editRefusal(decision) })
    else state.approve(item)
  }
  await Promise.all(state.getInterruptions().map(decideOne))
  return state
}
