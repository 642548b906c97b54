import { HUMAN_CONSENT, toolReplySchema } from '../../../contract/mcp-tools.ts'
import { sendAndReply } from '../replies.ts'
import { defineTool } from '../tool.ts'

export const humanConsent = defineTool({
  ...HUMAN_CONSENT,
  outputSchema: toolReplySchema,
  annotations: { readOnlyHint: false, idempotentHint: false },
  run: sendAndReply,
})
