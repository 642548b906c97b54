import { loosening, Settings } from '../agents/claude-code/sandbox.ts'
import { SETTINGS } from '../agents/codex/sandbox.ts'
import { isTracked } from '../connect/git.ts'
import type { Remark } from '../connect/remarks.ts'
import type { Programs } from '../connect/starter.ts'
import { isProject, type Link } from '../projects.ts'
import { sandboxProblem } from './available.ts'
import { ownSandboxProblem, whyNotOwn } from './own-settings.ts'
import { sandboxPolicy } from './policy.ts'
import { isRootOnLinux } from './ways.ts'

type Connection = Pick<Link, 'runner' | 'root' | 'trust_programs'>

const hasOwnSandbox = ({ runner }: Connection): boolean => runner === 'claude-code' || runner === 'codex'

/** Why a runner that has a sandbox of its own does not get it here. */
function whyBeckons({ runner, root }: Connection): string | null {
  if (isRootOnLinux()) return 'it would leave the kernel’s settings open to root'
  if (root === null) return null
  return runner === 'codex' && isTracked(root, SETTINGS) ? `git tracks ${SETTINGS}` : whyNotOwn({ runner, root })
}

export const usesOwnSandbox = (link: Connection): boolean => hasOwnSandbox(link) && !whyBeckons(link)

const notOwn = (link: Connection): string =>
  hasOwnSandbox(link) && whyBeckons(link) ? ` Its own is not used, because ${whyBeckons(link)}.` : ''

const problemOf = (link: Connection): string | null =>
  (usesOwnSandbox(link) ? ownSandboxProblem : sandboxProblem)(link.root ?? undefined)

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
    const text = `No sandbox can start, so nothing is contained.${process.platform === 'darwin' ? notOwn(link) : ''} ${problem} Then run ${again}" again. ${meanwhile}`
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
  const whose = usesOwnSandbox(link) ? 'its own sandbox' : "Beckon's sandbox"
  return [{ text: `Commands are contained in ${whose}.${notOwn(link)}`, isProblem: false }]
}
