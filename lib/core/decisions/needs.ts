import type { Risk } from '../../contract/common.ts'
import type { Push } from '../../contract/facts.ts'
import type { Leaving } from '../../contract/requests.ts'
import { parseScope, scopeRisk } from '../scopes/scopes.ts'

export interface Need {
  scope: string
  risk: Risk
  /** No level covers it: a write outside the project, or the web once a secret was read. */
  outside?: true
}

/** A scope at its default risk. */
export function needOf(scope: string, root: string | null): Need {
  const risk = scopeRisk(scope, root)
  return risk === 'medium' && parseScope(scope).name === 'filesystem.write'
    ? { scope, risk, outside: true }
    : { scope, risk }
}

/** What a tool call would do, as `lib/core/classify` works it out and the gate judges it. */
export interface Classification {
  /** Sorted and unique. */
  needs: Need[]
  risk: Risk
  /** Every path read, written or deleted, absolute where known. */
  paths: string[]
  /** What `~` stands for, where the runner says. */
  home?: string | undefined
  /** Why this can only be approved once, for the exact action. */
  onceOnly: string | null
  /** The id of a rule that forbids the tool. */
  forbiddenBy: string | null
  /** Set for a command that would run outside its sandbox. */
  leaving?: Leaving | undefined
  pushes?: Push[] | undefined
  approvals: 1 | 2
  ruleIds: string[]
}
