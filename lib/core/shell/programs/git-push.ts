import type { Push } from '../../../contract/facts.ts'
import { FORCE_SCOPE, PUSH_SCOPE, pushScope, withoutCredentials } from '../../scopes/pushes.ts'
import type { Call } from '../call.ts'
import { isLiteral, plain } from '../marks.ts'
import type { GitOptions } from './git-options.ts'
import { checkTransport } from './git-remotes.ts'

/** One run of git, for the runner's side to look up. Its words keep their marks. */
export interface GitStep {
  folder: string
  /** The subcommand and what follows it. */
  words: readonly string[]
  /** Whether options before the subcommand give it other settings, or another repository than the folder's. */
  redirected: boolean
}

/** A ref to push, as it is written. An empty source deletes, and a null destination follows from the source. */
export interface Refspec {
  source: string
  destination: string | null
  forced: boolean
}

/** What ties the facts of a push to its place in the command. */
export const stepName = (folder: string, args: readonly string[]): string =>
  [folder, ...args]
    .map((word) => withoutCredentials(plain(word)))
    .join(' ')
    .slice(0, 4096)

export function readRefspec(text: string): Refspec {
  const [, plus, source = '', destination] = /^(\+?)([^:]*)(?::(.*))?$/s.exec(text) ?? []
  if (!source && !destination) return { source: 'refs/heads/*', destination: null, forced: plus === '+' }
  return { source, destination: destination || null, forced: plus === '+' || !source }
}

export const forces = (options: GitOptions): boolean =>
  options.has('-f -d -D --force --force-with-lease --delete --mirror --prune --stdin')

/** The refs that the words name. With none, git's settings decide. */
export function refspecsOf(options: GitOptions): Refspec[] {
  const named = options.operands.slice(1).flatMap((word, at, all) => {
    if (word === 'tag' && at < all.length - 1) return []
    return `${options.has('-d --delete') ? ':' : ''}${all[at - 1] === 'tag' ? 'refs/tags/' : ''}${word}`
  })
  const many = { '--all --branches': 'refs/heads/*', '--tags': 'refs/tags/*', '--mirror': 'refs/*' }
  return [...named, ...Object.entries(many).flatMap(([flags, refs]) => (options.has(flags) ? refs : []))].map(
    readRefspec,
  )
}

/** A ref as `Push` names it. Null for what git takes for no name, such as an address with its password. */
export function refName(ref: string): string | null {
  if (/[\s:~^?[\\]|\/\/|\.\./.test(ref) || ref.length > 1000) return null
  return ref === 'refs/*' ? '*' : ref.replace(/^(?:refs\/)?heads\/(?!refs\/)/, '').replace(/^tags\//, 'refs/tags/')
}

/** What the words alone tell. */
export function pushesInText(options: GitOptions): Push[] {
  const [written] = options.operands
  const remote = written && isLiteral(written) ? withoutCredentials(plain(written)) : null
  const toPush = (ref: string | null, forced = false): Push => ({
    remote,
    ref: ref === null || !isLiteral(ref) || /^(?:HEAD|@)$/.test(ref) ? null : refName(ref),
    forced: forced || forces(options),
    commits_first: false,
  })
  const pushes = refspecsOf(options).map(({ source, destination, forced }) => toPush(destination ?? source, forced))
  const tags = options.holds('--follow-tags') ? [toPush('refs/tags/*')] : []
  return [...(pushes.length > 0 ? pushes : [toPush(null)]), ...tags]
}

export const isDryRun = (args: readonly string[], options: GitOptions): boolean =>
  options.holds('-n --dry-run') && args.every(isLiteral)

export function push(call: Call, options: GitOptions): void {
  checkTransport(call, options)
  const [remote = ''] = options.operands
  // A dry run still talks to the remote, which is harmless only where that is one of the repository's own.
  if (isDryRun(call.args, options) && /^[\w.-]*$/.test(remote)) return
  const name = stepName(call.folder, call.args)
  const found = (call.facts.pushes ?? []).flatMap(({ step, ...each }) => (step === name ? each : []))
  for (const each of found.length > 0 ? found : pushesInText(options)) {
    call.need(pushScope(each))
    if (each.forced) call.need(FORCE_SCOPE)
    call.notePush(each)
  }
}

/** The other subcommands that send commits, whose words do not say where. */
export function otherPush(call: Call, options: GitOptions): void {
  checkTransport(call, options)
  call.need(PUSH_SCOPE)
  if (forces(options) || options.operands.some((ref) => /^(?:\+|:.)/.test(ref))) call.need(FORCE_SCOPE)
}
