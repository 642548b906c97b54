import { agentContextSchema } from '../../../contract/context.ts'
import { HUMAN_PROFILE } from '../../../contract/mcp-tools.ts'
import { defineTool, structured } from '../tool.ts'

export const humanProfile = defineTool({
  ...HUMAN_PROFILE,
  outputSchema: agentContextSchema,
  annotations: { readOnlyHint: true, idempotentHint: true },
  run: async (query, { backend }) => structured(await backend.getContext(query)),
})
