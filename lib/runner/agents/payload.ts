import type { JsonObject } from '../../contract/common.ts'
import { isJsonObject, parseJson } from '../../contract/json.ts'
import type { HookEvent, ToolUse, TurnEnd } from '../hooks/types.ts'

// The hook runs before every tool call, and loading zod would double its time. So its input is checked by hand.

export const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' && value.trim() !== '' ? value : undefined

export const unreadable = (why: string): Error => new Error(`The hook's input cannot be read: ${why}.`)

export function requireText(payload: JsonObject, name: string): string {
  const text = textOf(payload[name])
  if (text === undefined) throw unreadable(`it has no ${name}`)
  return text
}

export function parseObject(text: string, what: string): JsonObject {
  let value: unknown
  try {
    value = parseJson(text.trim())
  } catch {
    throw unreadable(`${what} is not JSON`)
  }
  if (!isJsonObject(value)) throw unreadable(`${what} is not a JSON object`)
  return value
}

/** A tool event, in the fields that most runners share. */
export function readUse(payload: JsonObject): ToolUse {
  const input = payload.tool_input
  if (!isJsonObject(input)) throw unreadable('its tool_input is not an object')
  return {
    session: requireText(payload, 'session_id'),
    cwd: textOf(payload.cwd) ?? process.cwd(),
    id: textOf(payload.tool_use_id),
    name: requireText(payload, 'tool_name'),
    input,
  }
}

/** The session of an event that is about no call, in the fields that most runners share. */
export const sessionIn = (payload: JsonObject): { session: string; cwd: string } => ({
  session: requireText(payload, 'session_id'),
  cwd: textOf(payload.cwd) ?? process.cwd(),
})

export const turnEnd = (payload: JsonObject, message: unknown): TurnEnd => ({
  type: 'finish',
  ...sessionIn(payload),
  message: textOf(message) ?? '',
  takes: true,
})

export const INTERRUPTED = 'It was interrupted at its terminal.'

/** The start or end of a session, under the names that most runners share. Null for any other event. */
export function readSessionEvent(event: string, payload: JsonObject): HookEvent | null {
  if (event !== 'SessionStart' && event !== 'SessionEnd') return null
  return { type: event === 'SessionStart' ? 'start' : 'end', session: requireText(payload, 'session_id') }
}
