import { isLiteral } from '../../core/shell/marks.ts'
import { parseGitOptions } from '../../core/shell/programs/git-options.ts'
import type { GitStep } from '../../core/shell/programs/git-push.ts'
import { git } from './git.ts'

/** What a commit would take in beside what is staged: the changes under these paths. */
export interface Staging {
  tracked: string[]
  untracked: string[]
}

/** How a repository will stand once the steps before a push have run. */
export interface Outlook {
  /** The branch that is checked out, if that can be told. */
  branch: string | null
  /** The tags that those steps may make. */
  tags: string[]
  commitsFirst: boolean
  commits: Staging | null
  /** What to look at now for a ref that is pushed then. */
  revisionOf(source: string): string
}

const LEAVES_REFS =
  /^(?:status|log|show|diff|blame|grep|describe|shortlog|rev-parse|rev-list|merge-base|ls-files|ls-remote|show-ref|for-each-ref|add|stage|rm|mv|restore|apply|clean|push)$/
const MOVES_COMMITS = /^(?:commit|merge|pull|cherry-pick|revert|am|reset)$/
const WHOLE_TREE = ':/'

/** Whether the push runs only if every step before it did, and succeeded. */
function isOneChain(command: string): boolean {
  const bare = command.replace(/"(?:[^"\\]|\\.)*"|'[^']*'|\\\n|&&\s*|\d?>&\d/gs, ' ')
  const before = bare.slice(0, Math.max(0, bare.lastIndexOf(' push')))
  return /\bgit\b.*\b(?:checkout|switch)\b/.test(before) && !/[;|&\n!(`]/.test(before)
}

/** Null if those steps may change where a remote leads. */
export function outlookAfter(folder: string, earlier: GitStep[], push: GitStep, command: string): Outlook | null {
  const isBranch = (name: string): boolean => git(folder, ['show-ref', '--verify', '-q', `refs/heads/${name}`]) !== null
  const current = git(folder, ['symbolic-ref', '-q', 'HEAD'])?.trim().replace('refs/heads/', '') ?? null
  let branch = /\bgh\b.*\b(?:checkout|co|merge|develop)\b/.test(command) ? null : current
  let head = 'HEAD'
  const made = new Map<string, string>()
  const staging: Staging = { tracked: [], untracked: [] }
  const outlook: Omit<Outlook, 'branch' | 'revisionOf'> = { tags: [], commitsFirst: false, commits: null }

  for (const step of earlier) {
    const [name = '', ...args] = step.words
    const { operands, has, values } = parseGitOptions(name, args)
    const isHere = step.folder === push.folder
    if (name === 'add' || name === 'stage') {
      const paths = isHere && operands.length > 0 && operands.every(isLiteral) ? operands : [WHOLE_TREE]
      staging.tracked.push(...paths)
      if (!has('-u --update')) staging.untracked.push(...paths)
    } else if (name === 'checkout' || name === 'switch') {
      if (args.slice(0, -1).includes('--')) continue
      const [fresh] = values('-b -B -c -C --create --force-create')
      const [target = ''] = operands
      const next = fresh ?? (operands.length === 1 && !has('-d --detach') && isBranch(target) ? target : null)
      branch = next && isHere && isLiteral(next) && isOneChain(command) ? next : null
      head = target || head
      if (fresh) made.set(fresh, head)
    } else if (name === 'remote') {
      if (!/^(?:get-url|show|update|prune|)$/.test(operands[0] ?? '')) return null
    } else if (name === 'config') {
      if (!/^(?:user|commit)\./.test(operands[0] ?? 'user.') && !has('--get -l --list')) return null
    } else if (name === 'tag') {
      outlook.tags.push(...operands.slice(0, 1))
      if (operands[0]) made.set(operands[0], operands[1] ?? head)
    } else if (name === 'branch' ? operands.length > 0 || has('-u --set-upstream-to') : !isStill(name, operands)) {
      outlook.commitsFirst = true
      if (!MOVES_COMMITS.test(name) && !(name === 'rebase' && operands.length < 2)) branch = null
      if (name === 'commit') outlook.commits = staging
      if (name === 'commit' && has('-a --all')) staging.tracked.push(WHOLE_TREE)
    }
  }
  const revisionOf = (source: string): string =>
    source === 'HEAD' || source === '@' ? head : (made.get(source.replace(/^refs\/(?:heads|tags)\//, '')) ?? source)
  return { ...outlook, branch, revisionOf }
}

/** Whether a step leaves every local branch where it is. */
function isStill(name: string, operands: string[]): boolean {
  if (name === 'fetch') return !operands.slice(1).some((word) => word.includes(':'))
  return name === 'stash' ? operands[0] !== 'branch' : LEAVES_REFS.test(name)
}
