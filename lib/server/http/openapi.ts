import { z } from 'zod'
import manifest from '../../../package.json' with { type: 'json' }
import type { JsonObject } from '../../contract/common.ts'
import { ERRORS } from '../../contract/errors.ts'
import type { ApiContent, ApiOperation, ApiParameter, OpenApiDocument } from '../../contract/openapi.ts'
import { API_BASE, type Operation } from '../../contract/operation.ts'
import { problemSchema } from '../../contract/problem.ts'
import { Components } from './openapi-schemas.ts'

const PATH_PARAMETER = /:(\w+)/g

const DESCRIPTION = [
  'Agents call people, and put their tool calls to the gate.',
  'Send an agent’s key or a person’s token as a bearer.',
  'A GET never changes anything, an unknown field in a body is refused, and errors are RFC 9457 problems.',
].join(' ')

const capitalize = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1)

/** `POST /requests/:id/answer` is `postRequestsByIdAnswer`. */
function operationId({ method, path }: Operation): string {
  const words = path.replace(PATH_PARAMETER, 'by-$1').split(/[^a-z0-9]+/i)
  return method.toLowerCase() + words.map(capitalize).join('')
}

function parameters({ path, query, headers = {} }: Operation): ApiParameter[] {
  const text = { type: 'string' }
  const { properties = {}, required = [] } = query ? z.toJSONSchema(query, { io: 'input' }) : {}
  return [
    ...[...path.matchAll(PATH_PARAMETER)].map(
      ([, name = '']): ApiParameter => ({ name, in: 'path', required: true, schema: text }),
    ),
    ...Object.entries(properties as Record<string, JsonObject & { description?: string }>).map(
      ([name, { description, ...schema }]): ApiParameter => ({
        name,
        in: 'query',
        required: required.includes(name),
        description,
        schema,
      }),
    ),
    ...Object.entries(headers).map(
      ([name, description]): ApiParameter => ({ name, in: 'header', required: false, description, schema: text }),
    ),
  ]
}

const content = (types: readonly string[], schema: JsonObject): ApiContent =>
  Object.fromEntries(types.map((type) => [type, { schema }]))

function describe(operation: Operation, bodies: Components, replies: Components): ApiOperation {
  const { who, body, streams } = operation
  const id = operationId(operation)
  const name = capitalize(id)
  const codes = Object.entries(ERRORS).map(([code, { status }]) => `${status} ${code}`)
  return {
    operationId: id,
    summary: operation.summary,
    tags: [operation.path.split(/[/.]/)[1] ?? ''],
    'x-callers': who,
    security: who.includes('nobody') ? [] : undefined,
    parameters: parameters(operation),
    requestBody: body && {
      required: !body.safeParse({}).success,
      content: content(['application/json'], bodies.refer(body, `${name}Body`)),
    },
    responses: {
      [operation.status ?? 200]: {
        description: streams ? 'A stream. The schema describes one entry.' : 'Done.',
        content: content(streams ?? ['application/json'], replies.refer(operation.response, `${name}Reply`)),
      },
      default: {
        description: `A problem: ${codes.join(', ')}.`,
        content: content(['application/problem+json'], replies.refer(problemSchema, 'Problem')),
      },
    },
  }
}

/** The OpenAPI 3.1 document of `operations`, from the same schemas that validate them. */
export function describeApi(operations: readonly Operation[]): OpenApiDocument {
  const bodies = new Components('input')
  const replies = new Components('output')
  const paths: OpenApiDocument['paths'] = {}
  for (const operation of operations) {
    const path = operation.path.replace(PATH_PARAMETER, '{$1}')
    paths[path] = { ...paths[path], [operation.method.toLowerCase()]: describe(operation, bodies, replies) }
  }
  return {
    openapi: '3.1.1',
    info: { title: 'Beckon', version: manifest.version, description: DESCRIPTION },
    servers: [{ url: API_BASE }],
    security: [{ bearer: [] }],
    paths,
    components: {
      schemas: { ...replies.toJson(), ...bodies.toJson() },
      securitySchemes: {
        bearer: { type: 'http', scheme: 'bearer', description: 'An agent’s key or a person’s token.' },
      },
    },
  }
}
