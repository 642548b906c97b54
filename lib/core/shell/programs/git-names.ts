import type { Call } from '../call.ts'
import { isUnknown, plain } from '../marks.ts'

// `git checkout NAME` switches to the branch NAME, or without one discards the changes under the path NAME.
// Only the repository knows which. Where no hook has asked it, the name is judged by what people call things.

/** Names that files have and branches do not. */
const FILE = /^[./:~]|\/$|[\s*?[\\]|\/\.|\.[a-z][a-z0-9]+$|\.[ch]$/i
const FILE_WITHOUT_ENDING = /(?:^|\/)(?:[A-Z][a-z]+file|LICENSE|README|CHANGELOG|CODEOWNERS|VERSION|NOTICE)$/

const FOLDER = new Set(
  `api app apps assets backend bench bin client cmd components config crates data db doc docs e2e examples fixtures
  frontend hooks include infra internal lib libs migrations models modules packages pages pkg prisma public resources
  routes scripts server services spec src static styles templates test tests __tests__ tools types ui utils vendor views
  web`.split(/\s+/),
)
const BRANCH_GROUP = new Set(
  `bug bugfix chore claude codex copilot cursor dependabot dev experiment feat feature fix hotfix issue origin perf pr
  refactor refs release remotes renovate spike tags task topic upstream wip`.split(/\s+/),
)

/** Whether the one operand of `git checkout` may well be a path. In doubt it is. */
export function mayBePath(call: Call, word: string): boolean {
  const known = call.gitName(word)
  if (known) return known === 'path'
  const [first = '', ...rest] = word.toLowerCase().split('/')
  const isInGroup = rest.length > 0 && BRANCH_GROUP.has(first)
  if (isUnknown(word)) return !isInGroup
  if (FILE.test(plain(word)) || FILE_WITHOUT_ENDING.test(word) || FOLDER.has(first)) return true
  // A person's branch is named after its work, as in `sam/fix-login` or `sam/1234`.
  return rest.length > 0 && !isInGroup && !(rest.length === 1 && /[-\d]/.test(rest.join('')))
}
