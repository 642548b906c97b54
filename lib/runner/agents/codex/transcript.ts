import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import type { JsonObject } from '../../../contract/common.ts'
import { isJsonObject, objectOf } from '../../../contract/json.ts'
import { attempt } from '../../facts/real-path.ts'
import type { CallOutcome, ToolUse } from '../../hooks/types.ts'
import { textOf } from '../payload.ts'

const CHUNK_BYTES = 256 * 1024
/** A command's record holds its output, of which Codex keeps up to a megabyte. */
const RECENT_BYTES = 4 * 1024 * 1024

/** The last record that holds `text`. What a model or a command wrote cannot pass for one, since its quotes are escaped. */
function lastRecord(file: string | undefined, text: string, within = RECENT_BYTES): JsonObject | null {
  const descriptor = file === undefined ? null : attempt(() => openSync(file, 'r'))
  if (descriptor === null) return null
  try {
    const { size } = fstatSync(descriptor)
    for (let length = CHUNK_BYTES; ; length *= 4) {
      const tail = Buffer.alloc(Math.min(size, length))
      readSync(descriptor, tail, { position: size - tail.length })
      const at = tail.lastIndexOf(text)
      const start = at === -1 ? 0 : tail.lastIndexOf('\n', at) + 1
      const isAll = tail.length === size || length >= within
      if (start === 0 && !isAll) continue
      const line = at === -1 ? '' : tail.toString('utf8', start, tail.indexOf('\n', at))
      return attempt(() => objectOf(JSON.parse(line).payload))
    }
  } finally {
    closeSync(descriptor)
  }
}

/** The settings that are in force in this turn. */
export const turnOf = (file: string | undefined): JsonObject | null =>
  lastRecord(file, '"type":"turn_context"', Number.POSITIVE_INFINITY)

/** Whether the model asked to run a command outside the sandbox, which no hook is told. Null if its call is not on record. */
export function escalates({ transcript, id, input }: ToolUse): boolean | null {
  // The arguments are JSON inside JSON.
  const inArguments = JSON.stringify(JSON.stringify(input.command ?? '')).slice(1, -1)
  const call = lastRecord(transcript, id ? `"call_id":${JSON.stringify(id)}` : inArguments)
  const asked: unknown = call?.type === 'function_call' ? attempt(() => JSON.parse(String(call.arguments))) : null
  if (!isJsonObject(asked) || (!id && asked.cmd !== input.command)) return null
  return (asked.sandbox_permissions ?? 'use_default') !== 'use_default'
}

/** Codex ends a command that tries a closed host, and then runs no hook. Whether that was its last call. */
export function wasRefusedHost(file: string | undefined): boolean {
  const output = textOf(lastRecord(file, '"type":"function_call_output"', CHUNK_BYTES)?.output) ?? ''
  return /^\w+ failed: .*Network access .* was blocked/.test(output)
}

/** Null when nothing says how a command ended: it then counts as neither a success nor a failure. */
export function outcomeOf({ tool_name, tool_response, tool_use_id, transcript_path }: JsonObject): CallOutcome | null {
  const text = typeof tool_response === 'string' ? tool_response : JSON.stringify(tool_response ?? '')
  if (/^(?:Wall time.*\n)?aborted by user/.test(text)) return { ok: false, interrupted: true }
  const { exit_code, isError } = objectOf(tool_response)
  // Codex tells a hook a command's output, but not its exit code. That is only in its transcript.
  const transcript = tool_name === 'Bash' ? textOf(transcript_path) : undefined
  const record = lastRecord(transcript, `"type":"CommandExecution","id":${JSON.stringify(tool_use_id)}`)
  const stated = exit_code ?? /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(text)?.[1]
  const code = objectOf(record?.item).exit_code ?? stated
  if (tool_name === 'Bash' && code === undefined) return null
  return Number(code ?? 0) === 0 && isError !== true ? { ok: true } : { ok: false, error: text }
}
