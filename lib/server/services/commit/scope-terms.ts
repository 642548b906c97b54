import { digest } from '../../../core/proof/digest.ts'

/** Well within what a Postgres index entry holds, whatever the characters. */
const MAX_TERM_LENGTH = 300
const MAX_DEPTH = 16

/** The form in which a scope is looked up, among all agents' events or among one's. */
export function scopeTerm(scope: string, agentId?: string): string {
  const term = agentId ? `${agentId} ${scope}` : scope
  return term.length > MAX_TERM_LENGTH ? digest(term) : term
}

/** The first `MAX_DEPTH` beginnings of `text` that stop just before a `separator`. */
function beginnings(text: string, separator: string): string[] {
  const parts = text.split(separator, MAX_DEPTH + 1)
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join(separator))
}

/** Every filter that finds these scopes: each one itself, its name, its families (`git.*`) and its folders. */
export function scopeTerms(scopes: readonly string[], agentId: string | undefined): string[] {
  const terms = scopes.flatMap((scope) => {
    const [name = ''] = scope.split(':', 1)
    const families = beginnings(name, '.').map((family) => `${family}.*`)
    const folders = beginnings(scope, '/').filter((folder) => !folder.endsWith(':'))
    return [scope, name, ...families, ...folders]
  })
  return [...new Set(terms.flatMap((term) => [scopeTerm(term), scopeTerm(term, agentId)]))]
}
