import type { GateDecision, ToolCall } from '../client/gate.ts'
import type { JsonObject } from '../contract/common.ts'

/** Something to run: in the form that will run, and as the gate takes it. */
export interface Runnable<Input, Call extends ToolCall = ToolCall> {
  input: Input
  call: Call
}

/** What may run, or why nothing may. After a problem with an edit, the call is still to be reported as interrupted. */
export type Gated<Input> = { decision: GateDecision } & (
  | { input: Input; problem?: undefined }
  | { problem: 'not_allowed' | 'edit_unusable' | 'edit_unseen' }
)

const reachOf = ({ required_authority = [], linked_paths = [] }: ToolCall): string[] => [
  ...required_authority,
  ...linked_paths,
]

/**
 * Gates, waits and applies a person's edit, for the hook, the proxy and `beckon run`. `edit` gives null for arguments
 * that cannot be run. Only this machine sees where links lead, so an edit may reach nothing that the gate was not told.
 */
export async function gate<Input, Call extends ToolCall>(
  decide: (call: Call) => Promise<GateDecision>,
  { input, call }: Runnable<Input, Call>,
  edit: (args: JsonObject) => Runnable<Input> | null,
): Promise<Gated<Input>> {
  const decision = await decide(call)
  if (decision.decision !== 'allow') return { decision, problem: 'not_allowed' }
  if (!decision.edited) return { decision, input }
  const edited = edit(decision.args)
  if (!edited) return { decision, problem: 'edit_unusable' }
  const seen = reachOf(call)
  const isSeen = reachOf(edited.call).every((each) => seen.includes(each))
  return isSeen ? { decision, input: edited.input } : { decision, problem: 'edit_unseen' }
}
