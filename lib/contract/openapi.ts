import { z } from 'zod'
import type { JsonSchema } from './common.ts'
import { ANYONE, type Caller, operation } from './operation.ts'

export interface ApiParameter {
  name: string
  in: 'path' | 'query' | 'header'
  required: boolean
  description?: string | undefined
  schema: JsonSchema
}

export type ApiContent = Record<string, { schema: JsonSchema }>

export interface ApiOperation {
  operationId: string
  summary: string
  tags: [string]
  'x-callers': readonly Caller[]
  security?: []
  parameters: ApiParameter[]
  requestBody?: { required: boolean; content: ApiContent }
  responses: Record<string, { description: string; content: ApiContent }>
}

/** The parts of OpenAPI 3.1 that Beckon writes and its reference page reads. */
export interface OpenApiDocument {
  openapi: string
  info: { title: string; version: string; description: string }
  servers: { url: string }[]
  security: Record<string, string[]>[]
  paths: Record<string, Record<string, ApiOperation>>
  components: { schemas: Record<string, JsonSchema>; securitySchemes: Record<string, object> }
}

export const SCHEMA_PREFIX = '#/components/schemas/'

export const getOpenApi = operation({
  method: 'GET',
  path: '/openapi.json',
  who: ANYONE,
  summary: 'Read this API’s OpenAPI document',
  response: z.looseObject({ openapi: z.string() }) as z.ZodType as z.ZodType<OpenApiDocument>,
})
