import type { ToolCall } from '../../client/gate.ts'
import { type JsonObject, maxRisk, type Risk, riskSchema } from '../../contract/common.ts'
import { isJsonObject, objectOf } from '../../contract/json.ts'
import { storable } from '../../core/wording/clip.ts'

const DESCRIPTION_LENGTH = 1000

type Declared = Pick<ToolCall, 'required_authority' | 'risk_level' | 'input_schema' | 'context' | 'server'>

/** The `_meta` values named `name`, bare or under any prefix such as `com.example/`. */
function metaValues(tool: JsonObject, name: string): unknown[] {
  return Object.entries(objectOf(tool._meta)).flatMap(([key, value]) => (key.split('/').at(-1) === name ? value : []))
}

/** What a tool's definition says of it, as fields of a gate call. Beckon decides how much of it to believe. */
export function declaredBy(tool: JsonObject, serverName: string | undefined): Declared {
  const { readOnlyHint, destructiveHint } = objectOf(tool.annotations)
  const scopes = metaValues(tool, 'required_authority').filter((scope) => typeof scope === 'string')
  // A risk that cannot be read, such as "critical", is taken at its worst.
  const risks = metaValues(tool, 'risk_level').map((risk): Risk => riskSchema.safeParse(risk).data ?? 'high')
  if (readOnlyHint === true) risks.push('none')
  else if (destructiveHint === true) risks.push('high')
  const risk = risks.length > 0 ? maxRisk(...risks) : undefined
  const description = typeof tool.description === 'string' ? storable(tool.description, DESCRIPTION_LENGTH) : ''
  return {
    // In MCP a tool is destructive unless it says that it is not.
    server: { name: serverName, may_destroy: (risk === undefined && destructiveHint !== false) || undefined },
    risk_level: risk,
    required_authority: scopes.length > 0 ? scopes : undefined,
    input_schema: isJsonObject(tool.inputSchema) ? tool.inputSchema : undefined,
    context: [`A tool of ${serverName ? `the MCP server ${serverName}` : 'an MCP server'}.`, description]
      .filter(Boolean)
      .join(' It is described as:\n\n'),
  }
}

const PLAIN_HEADER_VALUE = /^(?!=\?base64\?.*\?=$)[!-~]([\t -~]*[!-~])?$/

/** Modern HTTP servers want the arguments marked `x-mcp-header` repeated as `Mcp-Param-*` headers. */
export function paramHeaders(schema: unknown, args: unknown): Record<string, string> {
  const headers: Record<string, string> = {}
  for (const [name, property] of Object.entries(objectOf(objectOf(schema).properties))) {
    const header = objectOf(property)['x-mcp-header']
    const value = objectOf(args)[name]
    if (isJsonObject(value)) Object.assign(headers, paramHeaders(property, value))
    else if (typeof header === 'string' && value !== undefined && value !== null) {
      const text = String(value)
      headers[`Mcp-Param-${header}`] = PLAIN_HEADER_VALUE.test(text)
        ? text
        : `=?base64?${Buffer.from(text).toString('base64')}?=`
    }
  }
  return headers
}
