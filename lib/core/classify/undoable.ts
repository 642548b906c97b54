import type { Facts } from '../../contract/facts.ts'
import type { Need } from '../decisions/needs.ts'
import { isWithin } from '../scopes/paths.ts'
import { parseScope } from '../scopes/scopes.ts'
import type { Analysis } from '../shell/effects.ts'

export const DISCARD_SCOPE = 'git.destructive'

/** Whether a scope stands for nothing but a loss of files, which a snapshot could hold. */
export function losesOnlyFiles(scope: string, { discards, variables }: Analysis): boolean {
  if (scope === DISCARD_SCOPE)
    return discards.length > 0 && !variables.some((name) => /^GIT_(?:DIR|WORK|INDEX)/.test(name))
  const { name, resource } = parseScope(scope)
  return name === 'filesystem.delete' && resource !== null && !/\/\.git(?:\/|$)/i.test(resource)
}

/** A loss in the project that `beckon undo` can take back is low risk. */
export function withUndo(
  needs: Need[],
  analysis: Analysis | null,
  facts: Facts | undefined,
  root: string | null,
): Need[] {
  if (!analysis || !facts?.undo || !root) return needs
  const held = new Set(facts.undo.scopes)
  const isInProject = (path: string): boolean => [root, ...(facts.worktrees ?? [])].some((each) => isWithin(each, path))
  return needs.map((need) => {
    if (!held.has(need.scope) || !losesOnlyFiles(need.scope, analysis)) return need
    const { resource } = parseScope(need.scope)
    const places = resource === null ? analysis.discards.map(({ folder }) => folder) : [resource]
    return places.every(isInProject) ? { scope: need.scope, risk: 'low' } : need
  })
}
