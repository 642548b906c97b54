import { invalid } from '../../contract/errors.ts'
import { normalizeScope, scopeProblem } from '../../rules/scopes.ts'

/** Each scope once, in its one spelling; or a 422 that names the bad entries of `field`. */
export function readScopes(scopes: readonly string[], field: string): string[] {
  const issues = scopes.flatMap((scope, index) => {
    const message = scopeProblem(scope.trim())
    return message ? [{ path: [field, index], message }] : []
  })
  if (issues.length > 0) throw invalid(issues)
  return [...new Set(scopes.map((scope) => normalizeScope(scope.trim())))]
}
