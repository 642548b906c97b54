import type { Facts } from '../../contract/facts.ts'
import type { Need } from '../decisions/needs.ts'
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

/** A loss that `beckon undo` can take back is low risk. */
export function withUndo(need: Need, analysis: Analysis | null, facts: Facts | undefined): Need {
  const isUndoable = analysis && facts?.undo?.scopes.includes(need.scope) && losesOnlyFiles(need.scope, analysis)
  return isUndoable ? { ...need, risk: 'low' } : need
}
