import type { Call } from '../call.ts'
import { isLiteral } from '../marks.ts'
import { applySettings, REDIRECTS, reachesLocalRefs } from './git-config.ts'
import type { GitOptions } from './git-options.ts'

// The subcommands of git that talk to another repository.

export const runsPrograms = (call: Call): void => call.opaque('it tells git to run another program')

/** Git can be told which program does the talking. */
export function checkTransport(call: Call, options: GitOptions): void {
  if (options.has('--upload-pack --receive-pack --exec --template') || call.args.some((arg) => arg.includes('ext::')))
    runsPrograms(call)
}

const mentionLocal = (call: Call, words: readonly string[]): void =>
  call.mention(words.filter((word) => /^\.|\/\./.test(word) && !word.includes(':')))

export function fetch(call: Call, options: GitOptions): void {
  checkTransport(call, options)
  mentionLocal(call, options.operands)
  // `+main:main` overwrites a local branch, and pruning deletes those that the remote lacks.
  const local = [...options.operands.slice(1), ...options.values('--refmap')].filter(reachesLocalRefs)
  const overwrites = local.some((ref) => ref.startsWith('+') || options.has('-f -p --force --prune'))
  const prunesTags = options.has('-P') || call.args.some((arg) => arg.startsWith('--prune-'))
  call.need(overwrites || prunesTags || options.has('--stdin') ? 'git.destructive' : 'git.commit')
}

function folderNamedAfter(url: string): string {
  const name = url.split(/[/:]/).findLast((part) => part !== '' && part !== '.git')
  return name !== undefined && isLiteral(name) ? name.replace(/\.git$/, '') : '.'
}

export function clone(call: Call, options: GitOptions): void {
  const [url = '', folder = folderNamedAfter(url)] = options.operands
  checkTransport(call, options)
  if (options.has('-u')) runsPrograms(call)
  applySettings(call, options.values('-c --config'))
  mentionLocal(call, [url])
  call.need('git.commit')
  call.write([folder, ...options.values('--separate-git-dir')])
}

export function listRemote(call: Call, options: GitOptions): void {
  const [url = ''] = options.operands
  checkTransport(call, options)
  if (url.includes(':') || !isLiteral(url)) call.contact(url.replace(/^([^/:]+):(?!\/\/).*/, '$1'))
}

export function redirectRemote(call: Call): void {
  call.need('git.commit')
  call.guard(REDIRECTS)
}

export function addRemote(call: Call, options: GitOptions): void {
  checkTransport(call, options)
  call.need('git.commit')
  if (options.has('--mirror')) call.opaque('it makes later fetches and pushes overwrite branches')
}
