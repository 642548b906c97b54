import { startedAt } from '../../hooks/api.ts'
import type { ToolUse } from '../../hooks/types.ts'
import { lastRecord } from '../transcript.ts'

/** Gemini CLI neither stops nor tells a hook when the person cancels. Only its transcript shows that. */
export function wasCancelled({ transcript }: ToolUse): boolean {
  const record = lastRecord(transcript, '"type":"info","content":"Request cancelled."', 0)
  return Date.parse(String(record?.timestamp)) >= startedAt()
}
