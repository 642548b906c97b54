import { loosening, Settings } from '../agents/claude-code/sandbox.ts'
import type { Remark } from '../connect/remarks.ts'
import type { Programs } from '../connect/starter.ts'
import { isProject, type Link } from '../projects.ts'
import { sandboxProblem } from './available.ts'
import { ownSandboxProblem } from './own-settings.ts'
import { sandboxPolicy } from './policy.ts'
import { isRootOnLinux } from './ways.ts'

type Connection = Pick<Link, 'runner' | 'root' | 'trust_programs'>

const hasOwnSandbox = ({ runner }: Connection): boolean => runner === 'claude-code' || runner === 'codex'

const problemOf = (link: Connection): string | null =>
  (hasOwnSandbox(link) ? ownSandboxProblem : sandboxProblem)(link.root ?? undefined)

export function programsOf(link: Connection): Programs {
  if (problemOf(link) === null) return 'contained'
  return link.trust_programs ? 'trusted' : 'asked'
}

/** What `connect` and `status` say of the sandbox. */
export function remarksOnSandbox(link: Link): Remark[] {
  const problem = problemOf(link)
  const again = `"beckon connect ${link.runner}${link.root === null ? ' --global' : ''}`
  if (problem) {
    const meanwhile = link.trust_programs
      ? 'Until then, programs such as node and python are trusted by name, and can do whatever you can.'
      : `Until then each program asks once a session, unless you choose ${again} --trust-programs".`
    const text = `No sandbox can start, so nothing is contained. ${problem} Then run ${again}" again. ${meanwhile}`
    return [{ text, isProblem: true }]
  }
  const loosened =
    link.runner === 'claude-code' &&
    isProject(link) &&
    loosening(new Settings(link, link.root), link.root, sandboxPolicy({ root: link.root }))
  if (loosened) {
    const text = `Nothing is contained, because ${loosened} opens the sandbox. Each program asks once a session until you take that out.`
    return [{ text, isProblem: true }]
  }
  const whose = hasOwnSandbox(link) && !isRootOnLinux() ? 'its own sandbox' : "Beckon's sandbox"
  return [{ text: `Commands are contained in ${whose}.`, isProblem: false }]
}
