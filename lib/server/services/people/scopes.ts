import { readScopes } from '../../../core/decisions/grant-terms.ts'
import { normalizeScope } from '../../../core/scopes/scopes.ts'

/** As `readScopes`, but in the order written, so that a profile reads back as it was saved. */
export function readAuthority(scopes: readonly string[], field: string): string[] {
  const written = scopes.map((scope) => scope.trim())
  const order = written.map((scope) => normalizeScope(scope))
  return readScopes(written, null, field).sort((a, b) => order.indexOf(a) - order.indexOf(b))
}
