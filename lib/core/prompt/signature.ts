import { z } from 'zod'
import { stringifyJson } from '../../contract/json.ts'
import type { ToolText } from '../../contract/mcp-tools.ts'

type Schema = z.core.JSONSchema.JSONSchema

function typeOf(schema: Schema | boolean | undefined): string {
  if (typeof schema !== 'object') return 'any'
  const choices = schema.const === undefined ? schema.enum : [schema.const]
  if (choices) return choices.map((choice) => stringifyJson(choice)).join('|')
  if (schema.anyOf) return schema.anyOf.map(typeOf).join('|')
  if (schema.type === 'array') return `[${typeOf(schema.items as Schema)}]`
  if (!schema.properties) return [schema.type ?? 'any'].flat().join('|')
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const type = typeOf(field)
    return `${name}${schema.required?.includes(name) ? '' : '?'}${type === 'string' ? '' : `: ${type}`}`
  })
  return `{${fields.join(', ')}}`
}

/** A tool's input schema on one line. As JSON Schema, the tools alone would fill the prompt. */
export function toolSignature({ name, title, inputSchema }: ToolText): string {
  return `- ${title}: ${name} ${typeOf(z.toJSONSchema(inputSchema, { io: 'input' }))}`
}
