import { join } from 'node:path'
import type { JsonObject } from '../../../contract/common.ts'
import { isJsonObject, objectOf } from '../../../contract/json.ts'
import type { History, Recorded } from '../../replay/types.ts'
import { textOf } from '../payload.ts'
import { claudeConfig } from './skill-folder.ts'

/** Older versions say so only in the result's text. */
const REFUSAL = /^(?:The user doesn't want to|Permission (?:to use|for this)|Claude requested permissions)/

function blocksOf(line: JsonObject): JsonObject[] {
  // Older versions keep a subagent's messages inside its parent's lines.
  const { message } = line.type === 'progress' ? objectOf(objectOf(line.data).message) : line
  const { content } = objectOf(message)
  return Array.isArray(content) ? content.filter(isJsonObject) : []
}

function open(file: string): (line: JsonObject) => Recorded[] {
  let cwd: string | undefined
  return (line) => {
    cwd = textOf(line.cwd) ?? cwd
    return blocksOf(line).flatMap((block): Recorded[] => {
      if (block.type === 'tool_result') {
        const isDenied = line.toolDenialKind !== undefined || REFUSAL.test(textOf(block.content) ?? '')
        return [{ ended: String(block.tool_use_id), wasRefused: block.is_error === true && isDenied }]
      }
      if (block.type !== 'tool_use') return []
      const [name, { input }] = [textOf(block.name), block]
      if (!name || !isJsonObject(input)) throw new Error('a tool call has no name or no input')
      if (!cwd) throw new Error('a tool call has no folder')
      const branch = line.gitBranch === 'HEAD' ? undefined : textOf(line.gitBranch)
      const session = textOf(line.sessionId) ?? file
      return [{ call: { id: String(block.id), session, cwd, name, input, at: textOf(line.timestamp), branch } }]
    })
  }
}

/** A subagent's file lies below its session's, and has that session's id. */
export const claudeCodeHistory: History = {
  runner: 'claude-code',
  folders: () => [join(claudeConfig(), 'projects')],
  owns: (line) => 'sessionId' in line || isJsonObject(line.message),
  open,
}
