import type { JsonObject } from '../../../contract/common.ts'
import { isJsonObject, objectOf } from '../../../contract/json.ts'
import { attempt } from '../../facts/real-path.ts'
import type { CallOutcome, ToolUse } from '../../hooks/types.ts'
import { textOf } from '../payload.ts'
import { CHUNK_BYTES, lastRecord } from '../transcript.ts'

function lastPayload(file: string | undefined, text: string, within?: number): JsonObject | null {
  const record = lastRecord(file, text, within)
  return record && objectOf(record.payload)
}

/** The settings that are in force in this turn. */
export const turnOf = (file: string | undefined): JsonObject | null =>
  lastPayload(file, '"type":"turn_context"', Number.POSITIVE_INFINITY)

/** Whether the model asked to run a command outside the sandbox, which no hook is told. Null if its call is not on record. */
export function escalates({ transcript, id, input }: ToolUse): boolean | null {
  // The arguments are JSON inside JSON.
  const inArguments = JSON.stringify(JSON.stringify(input.command ?? '')).slice(1, -1)
  const call = lastPayload(transcript, id ? `"call_id":${JSON.stringify(id)}` : inArguments)
  const asked: unknown = call?.type === 'function_call' ? attempt(() => JSON.parse(String(call.arguments))) : null
  if (!isJsonObject(asked) || (!id && asked.cmd !== input.command)) return null
  return (asked.sandbox_permissions ?? 'use_default') !== 'use_default'
}

/** Codex ends a command that tries a closed host, and then runs no hook. Whether that was its last call. */
export function wasRefusedHost(file: string | undefined): boolean {
  const output = textOf(lastPayload(file, '"type":"function_call_output"', CHUNK_BYTES)?.output) ?? ''
  return /^\w+ failed: .*Network access .* was blocked/.test(output)
}

/** Null when nothing says how a command ended: it then counts as neither a success nor a failure. */
export function outcomeOf({ tool_name, tool_response, tool_use_id, transcript_path }: JsonObject): CallOutcome | null {
  const text = typeof tool_response === 'string' ? tool_response : JSON.stringify(tool_response ?? '')
  if (/^(?:Wall time.*\n)?aborted by user/.test(text)) return { ok: false, interrupted: true }
  const { exit_code, isError } = objectOf(tool_response)
  // Codex tells a hook a command's output, but not its exit code. That is only in its transcript.
  const transcript = tool_name === 'Bash' ? textOf(transcript_path) : undefined
  const record = lastPayload(transcript, `"type":"CommandExecution","id":${JSON.stringify(tool_use_id)}`)
  const stated = exit_code ?? /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(text)?.[1]
  const code = objectOf(record?.item).exit_code ?? stated
  if (tool_name === 'Bash' && code === undefined) return null
  return Number(code ?? 0) === 0 && isError !== true ? { ok: true } : { ok: false, error: text }
}
