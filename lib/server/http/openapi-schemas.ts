import { z } from 'zod'
import { agentSchema } from '../../contract/agents.ts'
import type { JsonObject, JsonSchema } from '../../contract/common.ts'
import { decisionSchema } from '../../contract/gate.ts'
import { grantSchema } from '../../contract/grants.ts'
import { SCHEMA_PREFIX } from '../../contract/openapi.ts'
import { personSchema } from '../../contract/people.ts'
import { problemSchema } from '../../contract/problem.ts'
import { requestSchema, resultSchema } from '../../contract/requests.ts'

/** Replies that many operations share, under the names that generated clients should give them. */
const NAMED: Record<string, z.ZodType> = {
  Agent: agentSchema,
  Decision: decisionSchema,
  Grant: grantSchema,
  Person: personSchema,
  Problem: problemSchema,
  Request: requestSchema,
  Result: resultSchema,
}

/** zod closes every output object, which would make a generated client fail on a field added later. */
function leaveOpen({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties
}

/** The schemas on one side of the API, each under a name. Bodies use zod's input side and replies its output. */
export class Components {
  readonly #io: 'input' | 'output'
  readonly #registry = z.registry<{ id: string }>()

  constructor(io: 'input' | 'output') {
    this.#io = io
    if (io === 'output') for (const [id, schema] of Object.entries(NAMED)) this.#registry.add(schema, { id })
  }

  /** A reference to `schema`, which takes the name `id` unless it already has one. */
  refer(schema: z.ZodType, id: string): JsonObject {
    if (!this.#registry.has(schema)) this.#registry.add(schema, { id })
    return { $ref: SCHEMA_PREFIX + this.#registry.get(schema)?.id }
  }

  toJson(): Record<string, JsonSchema> {
    const { schemas } = z.toJSONSchema(this.#registry, {
      io: this.#io,
      uri: (id) => SCHEMA_PREFIX + id,
      override: this.#io === 'output' ? leaveOpen : undefined,
    })
    return Object.fromEntries(Object.entries(schemas).map(([id, { $id, $schema, ...schema }]) => [id, schema]))
  }
}
