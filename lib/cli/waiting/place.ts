import type { Facts } from '../../contract/facts.ts'
import { readExit } from '../../core/classify/exit.ts'
import { LEAVE_SCOPE, PORT_SCOPE, parseScope } from '../../core/scopes/scopes.ts'
import { analyzeCommand } from '../../core/shell/analyze.ts'
import { lookAtExit } from '../../runner/facts/exit.ts'
import { realPath } from '../../runner/facts/real-path.ts'
import { confirmedRepository } from '../../runner/facts/repository.ts'
import { needsOutside } from '../../runner/hooks/place.ts'
import { sandboxProblem } from '../../runner/sandbox/available.ts'
import { sandboxPolicy } from '../../runner/sandbox/policy.ts'

/** What the sandbox can open to a command. Any other scope that its caller states takes the person's own rights. */
const OPENINGS = ['network.external', 'network.send', PORT_SCOPE]
/** They would fail for want of credentials. */
const TAKES_CREDENTIALS = /^(?:release\.publish|infra\.change|database\.write|payment\.send|forge\.write|git\.push)\b/

export interface Placement {
  facts: Pick<Facts, 'contained' | 'exit'>
  scopes: string[]
}

/** Where `beckon run` will run a command: in Beckon's sandbox, out of it, or where none can start. */
export function placeRun(command: string, stated: string[], root: string, facts: Facts): Placement {
  if (sandboxProblem(root) !== null) return { facts: {}, scopes: [] }
  const [cwd, exit, policy] = [process.cwd(), readExit(command), sandboxPolicy({ root })]
  const leaves =
    stated.some((scope) => !OPENINGS.includes(parseScope(scope).name)) ||
    analyzeCommand(command, cwd, facts).scopes.some((scope) => TAKES_CREDENTIALS.test(scope)) ||
    needsOutside(command, exit, cwd, policy)
  if (!leaves) return { facts: { contained: true }, scopes: [] }
  const around = { cwd, gitFolder: realPath(confirmedRepository(root).git ?? root), writable: policy.writable }
  return { facts: { exit: exit.isKnown ? lookAtExit(exit, around) : {} }, scopes: [LEAVE_SCOPE] }
}
