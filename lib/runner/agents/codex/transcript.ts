import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import type { JsonObject } from '../../../contract/common.ts'
import { isJsonObject, objectOf } from '../../../contract/json.ts'
import { attempt } from '../../facts/real-path.ts'
import type { CallOutcome } from '../../hooks/types.ts'
import { textOf } from '../payload.ts'

/** A command's record holds its output, of which Codex keeps up to a megabyte. */
const TAIL_BYTES = 4 * 1024 * 1024

function readTail(file: string): Buffer {
  const descriptor = openSync(file, 'r')
  const { size } = fstatSync(descriptor)
  const tail = Buffer.alloc(Math.min(size, TAIL_BYTES))
  readSync(descriptor, tail, { position: size - tail.length })
  closeSync(descriptor)
  return tail
}

/** Codex tells a hook a command's output, but not its exit code. That is only in its transcript. */
function recordedExitCode(tail: Buffer, id: unknown): unknown {
  const at = tail.lastIndexOf(`"type":"CommandExecution","id":${JSON.stringify(id)}`)
  const line = (): string => tail.toString('utf8', tail.lastIndexOf('\n', at) + 1, tail.indexOf('\n', at))
  return at === -1 ? undefined : attempt(() => JSON.parse(line()).payload.item.exit_code)
}

/** Null when nothing says how a command ended: it then counts as neither a success nor a failure. */
export function outcomeOf({ tool_name, tool_response, tool_use_id, transcript_path }: JsonObject): CallOutcome | null {
  const text = typeof tool_response === 'string' ? tool_response : JSON.stringify(tool_response ?? '')
  if (/^(?:Wall time.*\n)?aborted by user/.test(text)) return { ok: false, interrupted: true }
  const { exit_code, isError } = objectOf(tool_response)
  const transcript = tool_name === 'Bash' && textOf(transcript_path)
  const tail = transcript ? attempt(() => readTail(transcript)) : null
  const stated = exit_code ?? /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(text)?.[1]
  const code = (tail && recordedExitCode(tail, tool_use_id)) ?? stated
  if (tool_name === 'Bash' && code === undefined) return null
  return Number(code ?? 0) === 0 && isError !== true ? { ok: true } : { ok: false, error: text }
}

/** Whether a prompt is about leaving the sandbox. A hook is told only the model's reason, if it gave one. */
export function asksToEscalate({ tool_name, tool_input, transcript_path }: JsonObject): boolean {
  if (tool_name !== 'Bash' || !isJsonObject(tool_input)) return false
  if (textOf(tool_input.description)) return true
  const lines = attempt(() => readTail(String(transcript_path)).toString().split('\n')) ?? []
  return lines.some((line) => {
    const call = line.includes('"function_call"') && attempt(() => JSON.parse(JSON.parse(line).payload.arguments))
    return (
      isJsonObject(call) &&
      call.cmd === tool_input.command &&
      (call.sandbox_permissions ?? 'use_default') !== 'use_default'
    )
  })
}
