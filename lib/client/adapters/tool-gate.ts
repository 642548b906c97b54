import { type JsonSchema, maxRisk } from '../../contract/common.ts'
import { ExactNumber, isContainer, isJsonObject, stringifyJson } from '../../contract/json.ts'
import { digest } from '../../core/proof/digest.ts'
import { storable } from '../../core/wording/clip.ts'
import { Beckon, type GateDecision, type GateOptions, type ToolCall } from '../index.ts'

const CONTEXT_LENGTH = 20_000

export interface AdapterOptions extends Pick<GateOptions, 'signal' | 'onPending'> {
  /** By default the agent in `BECKON_URL` and `BECKON_KEY`. */
  beckon?: Beckon | undefined
  /** By default the client's session. */
  session?: string | undefined
  /** What each tool needs, by name. It adds to what Beckon derives, and to an admin's tool rules. */
  authority?: Record<string, Pick<ToolCall, 'required_authority' | 'risk_level' | 'urgency' | 'timeout_ms'>>
}

export interface PausingOptions extends AdapterOptions {
  /** Pause the run, in the framework's own way, when a person has to decide. By default the tool waits. */
  pause?: boolean
}

export interface FrameworkCall {
  /** The framework's id for this call, which is the same when the run resumes. */
  id: string
  name: string
  input: unknown
  schema?: JsonSchema | undefined
  description?: string | undefined
  /** The program itself asked for review, so the call is not to pass as a harmless read. */
  review: boolean
}

export const clientOf = ({ beckon }: AdapterOptions): Beckon => beckon ?? new Beckon()

/** The input that may run: the call's own, or the person's edit. One that is no object travels under `input`. */
export function allowedInput(input: unknown, { edited, args }: GateDecision): unknown {
  if (!edited) return input
  return isJsonObject(input) ? args : args.input
}

/** A framework's call as the gate takes it. */
export function toToolCall(call: Omit<FrameworkCall, 'id'>, options: AdapterOptions): ToolCall {
  // What is declared for a bare name holds in every namespace that declares nothing of its own.
  const declared = options.authority?.[call.name] ?? options.authority?.[call.name.replace(/^[^.]+\./, '')]
  return {
    ...declared,
    session: options.session ?? options.beckon?.session,
    tool: call.name,
    args: isJsonObject(call.input) ? call.input : { input: call.input },
    input_schema: isJsonObject(call.input) ? call.schema : undefined,
    context: call.description && storable(call.description, CONTEXT_LENGTH),
    risk_level: call.review ? maxRisk('medium', declared?.risk_level ?? 'none') : declared?.risk_level,
  }
}

/** A framework hands its tools doubles, so this input would not run as it was approved. */
export function roundingRefusal(input: unknown): string | undefined {
  if (input instanceof ExactNumber)
    return `The number ${input} would be rounded on its way to the tool. Pass it as text.`
  return isContainer(input) ? Object.values(input).map(roundingRefusal).find(Boolean) : undefined
}

/**
 * Puts a framework's call to the gate, as often as the framework runs the code. The call id is derived and not random,
 * so nobody is asked twice and no grant is spent twice. It covers the input too, as some models reuse their ids.
 */
export async function gateCall(
  call: FrameworkCall,
  options: AdapterOptions,
  wait: GateOptions = {},
): Promise<GateDecision> {
  const body = toToolCall(call, options)
  const decision = await clientOf(options).gate(
    { ...body, call_id: `call-${digest([body.session ?? null, call.id, body.tool, body.args])}` },
    { ...wait, signal: wait.signal ?? options.signal, onPending: wait.onPending ?? options.onPending },
  )
  const reason = decision.decision === 'allow' && roundingRefusal(decision.args)
  return reason ? { ...decision, decision: 'deny', reason } : decision
}

/** For a framework that can approve a call but not change it. */
export function editRefusal({ args, comment }: GateDecision): string {
  const said = comment ? `\nThe person said: ${comment}` : ''
  return `This call has not run. A person wants it with these arguments instead: ${stringifyJson(args)}${said}`
}
