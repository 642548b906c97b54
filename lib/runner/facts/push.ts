import { homedir } from 'node:os'
import { isAbsolute, resolve } from 'node:path'
import type { ToolCall } from '../../client/gate.ts'
import type { Facts, Push } from '../../contract/facts.ts'
import { looksLikeTag, pushIdentity, withoutCredentials } from '../../core/scopes/pushes.ts'
import { analyzeCommand } from '../../core/shell/analyze.ts'
import { HOME, isLiteral } from '../../core/shell/marks.ts'
import { type GitOptions, parseGitOptions } from '../../core/shell/programs/git-options.ts'
import {
  forces,
  type GitStep,
  pushesInText,
  type Refspec,
  readRefspec,
  refName,
  refspecsOf,
  stepName,
} from '../../core/shell/programs/git-push.ts'
import { git } from './git.ts'
import { commitsOf, uncommittedOf } from './push-commits.ts'
import { type Outlook, outlookAfter } from './push-outlook.ts'

// Where each `git push` of a command would go, by git's own rules. Nothing here asks the remote.

const MOST_PUSHES = 50
const REDIRECTS_GIT = /^(?:GIT_(?:DIR|WORK_TREE|COMMON_DIR|NAMESPACE|CONFIG|SSH|PROXY|EXEC)|XDG_CONFIG_HOME$)/

interface Repository extends Outlook {
  folder: string
  /** Every value of a setting, the one in force last. */
  settings(key: string): string[]
}

const line = (folder: string, ...args: string[]): string | undefined => git(folder, args)?.trim() || undefined
const isOn = (values: string[]): boolean => /^(?:true|yes|on|1|)$/i.test(values.at(-1) ?? 'no')

function readSettings(folder: string): Repository['settings'] {
  const entries = (git(folder, ['config', '--list', '-z']) ?? '').split('\0').map((entry) => entry.split('\n'))
  return (key) => entries.flatMap(([name, value = '']) => (name === key ? value : []))
}

function defaultRemote({ folder, branch, settings }: Repository): string | null {
  if (branch === null) return null
  const keys = [`branch.${branch}.pushremote`, 'remote.pushdefault', `branch.${branch}.remote`]
  const chosen = keys.map((key) => settings(key).at(-1)).find(Boolean)
  const all = chosen ? [chosen] : (line(folder, 'remote')?.split('\n') ?? [])
  return (all.length === 1 && all[0]) || 'origin'
}

function addressOf({ folder }: Repository, remote: string): string {
  const addresses = line(folder, 'remote', 'get-url', '--push', '--all', '--', remote)?.split('\n') ?? [remote]
  const whole = (address: string): string =>
    address.includes(':') || isAbsolute(address)
      ? withoutCredentials(address)
      : resolve(line(folder, 'rev-parse', '--show-toplevel') ?? folder, address)
  return addresses.map(whole).join(' ').slice(0, 4096)
}

function defaultRefspecs({ branch, settings }: Repository, remote: string): Refspec[] {
  if (isOn(settings(`remote.${remote}.mirror`))) return [readRefspec('+refs/*')]
  const configured = settings(`remote.${remote}.push`)
  if (configured.length > 0) return configured.map(readRefspec)
  return [readRefspec(settings('push.default').at(-1) === 'matching' ? ':' : branch ? `refs/heads/${branch}` : 'HEAD')]
}

/** The ref that a source stands for, in full. */
function fullName({ folder, branch, tags }: Repository, source: string): string | null {
  if (source === 'HEAD' || source === '@') return branch && `refs/heads/${branch}`
  if (source.startsWith('refs/')) return source
  if (tags.includes(source)) return `refs/tags/${source}`
  const known = line(folder, 'rev-parse', '--verify', '-q', '--symbolic-full-name', '--end-of-options', source)
  return known ?? `refs/${looksLikeTag(source) ? 'tags' : 'heads'}/${source}`
}

function destinationOf(repository: Repository, remote: string, { source, destination }: Refspec): string | null {
  const full = source ? fullName(repository, source) : fullName(repository, destination ?? '')
  if (destination === 'HEAD') return null
  if (destination)
    return full?.startsWith('refs/tags/') && !/^(?:refs|heads|tags)\//.test(destination)
      ? `refs/tags/${destination}`
      : refName(destination)
  if (!full?.startsWith('refs/heads/') || source === 'HEAD' || source === '@') return full && refName(full)
  // Settings can send a branch to one of another name.
  const { settings } = repository
  if (settings(`remote.${remote}.push`).some((text) => /^\+|:./.test(text))) return null
  const follows = /^(?:upstream|tracking)$/.test(settings('push.default').at(-1) ?? '')
  return refName((follows && settings(`branch.${refName(full)}.merge`).at(-1)) || full)
}

function lookUp(repository: Repository, options: GitOptions): Push[] | null {
  const { folder, settings, commitsFirst, commits } = repository
  const remote = options.operands[0] ?? options.values('--repo').at(-1) ?? defaultRemote(repository)
  const submodules = options.values('--recurse-submodules').at(-1) ?? settings('push.recursesubmodules').at(-1)
  if (!remote || /^(?:on-demand|only)$/.test(submodules ?? '')) return null
  const head = line(folder, 'symbolic-ref', '-q', `refs/remotes/${remote}/HEAD`)
  const place = {
    remote: withoutCredentials(remote),
    address: addressOf(repository, remote),
    default_branch: head?.slice(`refs/remotes/${remote}/`.length) ?? settings('init.defaultbranch').at(-1),
    commits_first: commitsFirst,
    uncommitted: commits ? uncommittedOf(folder, commits) : undefined,
  }
  const named = refspecsOf(options)
  const toPush = (refspec: Refspec): Push => {
    const ref = destinationOf(repository, remote, refspec)
    const source = repository.revisionOf(refspec.source)
    return { ...place, ref, forced: refspec.forced || forces(options), ...commitsOf(folder, source, remote, ref) }
  }
  const pushes = (named.length > 0 ? named : defaultRefspecs(repository, remote)).slice(0, MOST_PUSHES + 1).map(toPush)
  const isTagged = ({ commits = [] }: Push): boolean =>
    commits.length > 0 && !!line(folder, 'for-each-ref', ...commits.map(({ id }) => `--points-at=${id}`), 'refs/tags')
  const followsTags =
    options.holds('--follow-tags') ||
    (isOn(settings('push.followtags')) && (repository.tags.length > 0 || pushes.some(isTagged)))
  return followsTags ? [...pushes, toPush(readRefspec('refs/tags/*'))] : pushes
}

function pushesOf(step: GitStep, outlook: (folder: string) => Outlook | null): Push[] {
  const options = parseGitOptions(
    'push',
    step.words.slice(1).map((word) => word.replaceAll(HOME, homedir())),
  )
  const folder = step.folder.replace(HOME, homedir())
  const isClear = !step.redirected && [folder, ...step.words].every(isLiteral) && isAbsolute(folder)
  const before = isClear && line(folder, 'rev-parse', '--git-dir') ? outlook(folder) : null
  const found = before && lookUp({ ...before, folder, settings: readSettings(folder) }, options)
  return found ?? pushesInText(options).map((push) => ({ ...push, address: null }))
}

/** What the pushes of a shell command would send, and where. */
export function findPushes(command: string, cwd: string, facts?: Facts): Facts['pushes'] {
  const { gitSteps, variables } = analyzeCommand(command, cwd, facts)
  const isRedirected = variables.some((name) => REDIRECTS_GIT.test(name)) || /\bHOME=/.test(command)
  if (gitSteps.filter(({ words }) => words[0] === 'push').length > MOST_PUSHES) return undefined
  const found = gitSteps.flatMap((step, at) => {
    if (step.words[0] !== 'push') return []
    const outlook = (folder: string): Outlook | null =>
      isRedirected ? null : outlookAfter(folder, gitSteps.slice(0, at), step, command)
    return pushesOf(step, outlook).map((push) => ({ step: stepName(step.folder, step.words.slice(1)), ...push }))
  })
  const distinct = [...new Map(found.map((push) => [JSON.stringify(push), push])).values()]
  return distinct.length > 0 && distinct.length <= MOST_PUSHES ? distinct : undefined
}

const pushesOfCall = ({ tool, args, cwd = process.cwd(), facts }: ToolCall): Facts['pushes'] =>
  tool === 'shell' && typeof args?.command === 'string' && /\bpush\b/.test(`${args.command} ${JSON.stringify(facts)}`)
    ? findPushes(args.command, cwd, facts && { ...facts, pushes: undefined })
    : undefined

export function withPushes<Call extends ToolCall>(call: Call): Call {
  const pushes = pushesOfCall(call)
  return pushes ? { ...call, facts: { ...call.facts, pushes } } : call
}

export const PUSHES_CHANGED = 'What it would push changed while it waited, so the approval does not cover it.'

/** While a person decides, another session may commit on the same branch. */
export const pushesHaveChanged = (call: ToolCall): boolean =>
  call.facts?.pushes !== undefined && pushIdentity(call.facts.pushes) !== pushIdentity(pushesOfCall(call))

/** After a command that made commits and pushed them: what went, whose ids nobody could know beforehand. */
export function findPushed({
  tool,
  args,
  cwd = process.cwd(),
}: Pick<ToolCall, 'tool' | 'args' | 'cwd'>): Push[] | undefined {
  if (tool !== 'shell' || typeof args?.command !== 'string' || !args.command.includes('push')) return undefined
  const { gitSteps } = analyzeCommand(args.command, cwd)
  if (gitSteps.length < 2) return undefined
  const pushed = gitSteps.flatMap((step) => {
    const folder = step.folder.replace(HOME, homedir())
    const now = step.words[0] === 'push' ? pushesOf(step, () => outlookAfter(folder, [], step, '')) : []
    return now.flatMap((push) => {
      const { remote, ref, tip } = push
      const hasArrived = tip && tip === line(folder, 'rev-parse', '--verify', '-q', `refs/remotes/${remote}/${ref}`)
      return hasArrived && remote ? { ...push, ...commitsOf(folder, tip, remote, ref, true) } : []
    })
  })
  return pushed.length > 0 ? pushed.slice(0, MOST_PUSHES) : undefined
}
