import type { JsonObject } from '../../../contract/common.ts'
import { invalidField } from '../../../contract/errors.ts'
import { stringifyJson } from '../../../contract/json.ts'
import type { BeckonRequest } from '../../../contract/requests.ts'
import { mapJson } from '../../../core/proof/map-json.ts'
import { MASK, maskSchema, maskSecrets, maskTokens } from '../../../core/proof/mask.ts'

/**
 * A request for someone who is not deciding it. Every field is masked, so that a new one is too; but Beckon's own
 * field names say nothing of their values, as the names in `args` and in an answer do.
 */
export function maskRequest(request: BeckonRequest): BeckonRequest {
  return mapJson(request, (item, key) => {
    if (key === 'schema' || key === 'input_schema') return maskSchema(item)
    if (key === 'scopes' || key === 'session')
      return mapJson(item, (each) => (typeof each === 'string' ? maskTokens(each) : each))
    return key === 'args' || key === 'value' || typeof item === 'string' ? maskSecrets(item) : item
  }) as BeckonRequest
}

const masksIn = (args: JsonObject): number => stringifyJson(args).split(MASK).length

/** Refuses an edit that was made from a masked copy, which would run the mask in place of the credential. */
export function requireUnmasked(edited: JsonObject, original: JsonObject): void {
  if (masksIn(edited) > masksIn(original))
    throw invalidField(
      'args',
      `The edit holds ${MASK}, which stands for a hidden value. Read the request again, and edit that.`,
    )
}
