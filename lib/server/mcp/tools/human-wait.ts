import { HUMAN_WAIT, toolReplySchema } from '../../../contract/mcp-tools.ts'
import { waitAndReply } from '../replies.ts'
import { defineTool } from '../tool.ts'

export const humanWait = defineTool({
  ...HUMAN_WAIT,
  outputSchema: toolReplySchema,
  annotations: { readOnlyHint: true, idempotentHint: true },
  run: ({ request_id, wait_seconds }, call) => waitAndReply(request_id, wait_seconds, call),
})
