import type { JsonObject } from '../contract/common.ts'
import { invalidField } from '../contract/errors.ts'
import { isJsonObject, parseJson, stringifyJson } from '../contract/json.ts'
import type { Beckon } from './beckon.ts'
import { type GateOptions, NotAllowedError, type ToolCall } from './gate.ts'
import { type Schema, toJsonSchema } from './schemas.ts'

type Fixed = Pick<ToolCall, 'risk_level' | 'session' | 'cwd' | 'context' | 'urgency' | 'timeout_ms' | 'confidence'>

export interface GuardOptions<Args extends unknown[]> extends Fixed, Pick<GateOptions, 'signal' | 'onPending'> {
  /** The tool's name on the card and in tool rules. By default the function's own name. */
  name?: string
  required_authority?: readonly string[] | ((...args: Args) => readonly string[])
  /** The schema of the one object argument. The edit form is drawn from it. */
  input_schema?: Schema
  /** For code that may run again after a crash: the same id neither asks twice nor spends a grant twice. */
  call_id?: (...args: Args) => string
}

export type Guarded<Args extends unknown[], R> = (...args: Args) => Promise<Awaited<R>>

/** Plain JSON would show a Map or a Set as `{}`, and hide its contents from the person who approves. */
function visible(_key: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Set) return [...value]
  return typeof value === 'bigint' ? String(value) : value
}

function isOneObject(args: unknown[]): boolean {
  const [first] = args
  return args.length === 1 && isJsonObject(first) && [Object.prototype, null].includes(Object.getPrototypeOf(first))
}

/** One object argument is the call's `args`. Any other list of arguments travels as `{arguments: [...]}`. */
function show(args: unknown[]): string {
  if (args.length === 0) return '{}'
  return stringifyJson(isOneObject(args) ? args[0] : { arguments: args }, visible)
}

function fromApproved(approved: JsonObject, positional: boolean): unknown[] {
  if (!positional) return [approved]
  if (Array.isArray(approved.arguments)) return approved.arguments
  throw invalidField('args.arguments', 'The edit removed the list of arguments, so the tool did not run.')
}

export function guardWith<Args extends unknown[], R>(
  client: () => Beckon,
  tool: (...args: Args) => R,
  options: GuardOptions<Args>,
): Guarded<Args, R> {
  const { name = tool.name, required_authority: scopes, input_schema, call_id, signal, onPending, ...fixed } = options
  // All nameless tools would otherwise share one scope, and a grant for one would cover the others.
  if (!name && !scopes?.length && typeof scopes !== 'function')
    throw invalidField('name', 'The function has no name. Give guard() a name or a required_authority.')
  const inputSchema = input_schema === undefined ? undefined : toJsonSchema(input_schema, 'input_schema')

  return async function guarded(this: unknown, ...args: Args): Promise<Awaited<R>> {
    const beckon = client()
    const shown = show(args)
    const positional = args.length > 0 && !isOneObject(args)
    const decision = await beckon.gate(
      {
        ...fixed,
        call_id: call_id?.(...args),
        tool: name || 'anonymous',
        args: parseJson(shown),
        input_schema: inputSchema,
        required_authority: scopes && [...(typeof scopes === 'function' ? scopes(...args) : scopes)],
      },
      { signal, onPending },
    )
    if (decision.decision !== 'allow') throw new NotAllowedError(decision)
    // The caller's own values keep their types, but run only if nothing changed them during the wait.
    const untouched = !decision.edited && show(args) === shown
    return await beckon.run(decision, () =>
      tool.apply(this, untouched ? args : (fromApproved(decision.args, positional) as Args)),
    )
  }
}
