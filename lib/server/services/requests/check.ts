import type { JsonSchema } from '../../../contract/common.ts'
import { invalid, invalidField } from '../../../contract/errors.ts'
import type { NewRequest } from '../../../contract/requests.ts'
import { ONCE_SECONDS } from '../../../core/decisions/grant-terms.ts'
import { answerSchema } from '../../../core/forms/answer-schema.ts'
import { canonicalJson } from '../../../core/proof/digest.ts'
import { bodyOf, type RequestRow } from '../records/request.ts'
import { checkValue, runCheck } from '../schema-checks.ts'

async function requireSchema(agentId: string, schema: JsonSchema | undefined, ...field: string[]): Promise<void> {
  const problems = schema === undefined ? [] : await runCheck(agentId, 'schemaProblems', schema)
  if (problems.length > 0) throw invalid(problems, ...field)
}

export async function requireFit(row: RequestRow, schema: JsonSchema, value: unknown, field: string): Promise<void> {
  const problems = await checkValue(row.agentId, schema, value)
  if (problems.length > 0) throw invalid(problems, field)
}

export function requireAnswer(row: RequestRow, value: unknown): Promise<void> {
  const { options, schema, url } = bodyOf(row)
  return requireFit(row, answerSchema({ options, schema, external_url: url }), value, 'value')
}

function checkAuthority(body: NewRequest): void {
  if (!body.scopes?.length && !body.action)
    throw invalidField('scopes', 'An authority request names scopes, an action, or both.')
  if (body.grant?.lasts === 'once' && (body.grant.ttl_seconds ?? 0) > ONCE_SECONDS)
    throw invalidField('grant.ttl_seconds', `An approval for once lasts at most ${ONCE_SECONDS} seconds.`)
}

/** The rules across the fields of a new request, which need no database. */
export async function checkRequest(agentId: string, body: NewRequest): Promise<void> {
  if (body.options && body.schema !== undefined) throw invalidField('schema', 'Send options or a schema, not both.')
  const values = new Set<string>()
  for (const [index, option] of (body.options ?? []).entries()) {
    values.add(canonicalJson(typeof option === 'string' ? option : option.value))
    if (values.size <= index)
      throw invalidField(`options.${index}`, 'An earlier option has the same value. Remove one.')
  }
  await requireSchema(agentId, body.schema, 'schema')
  if (body.dimension === 'authority') checkAuthority(body)
  else {
    const misplaced = (['scopes', 'action', 'grant'] as const).find((field) => body[field] !== undefined)
    if (misplaced) throw invalidField(misplaced, 'An answer is never permission. Ask with the dimension "authority".')
  }
  await requireSchema(agentId, body.action?.input_schema, 'action', 'input_schema')
}
