import { HUMAN_ASK, toolReplySchema } from '../../../contract/mcp-tools.ts'
import { sendAndReply } from '../replies.ts'
import { defineTool } from '../tool.ts'

export const humanAsk = defineTool({
  ...HUMAN_ASK,
  outputSchema: toolReplySchema,
  annotations: { readOnlyHint: false, idempotentHint: false },
  run: sendAndReply,
})
