import { homedir, tmpdir } from 'node:os'
import { basename } from 'node:path'
import type { Facts } from '../../contract/facts.ts'
import type { GateCall } from '../../contract/gate.ts'
import { analyzeBuiltIn } from '../../core/classify/builtin.ts'
import { DISCARD_SCOPE, losesOnlyFiles } from '../../core/classify/undoable.ts'
import { normalizePath } from '../../core/scopes/paths.ts'
import { withoutCredentials } from '../../core/scopes/pushes.ts'
import { repoOf } from '../../core/scopes/repos.ts'
import { LEAVE_SCOPE, normalizeScope, parseScope } from '../../core/scopes/scopes.ts'
import { isEnvFile } from '../../core/scopes/secrets.ts'
import type { Analysis } from '../../core/shell/effects.ts'
import { parseGitOptions } from '../../core/shell/programs/git-options.ts'
import { pushesInText, refspecsOf, stepName } from '../../core/shell/programs/git-push.ts'
import { holds } from '../facts/repository.ts'
import type { RecordedCall } from './types.ts'

// The disk is no longer as it was, so nothing is looked up there. These stand in for what the hook would have found.

/** What is usually ignored, or is the history itself. */
const isUsuallyIgnored = (path: string): boolean => isEnvFile(path) || /\.(?:db|sqlite3?|git)$/i.test(path)

function undoableScopes(scopes: string[], analysis: Analysis, root: string, worktrees: string[] = []): string[] {
  return scopes.filter((scope) => {
    if (!losesOnlyFiles(scope, analysis)) return false
    if (scope === DISCARD_SCOPE) return true
    const bound = parseScope(scope).resource ?? ''
    if (![root, ...worktrees].some((each) => holds(each, bound))) return false
    const named = analysis.deletes.filter((path) => holds(bound, path))
    const isPrecious = (path: string): boolean => path.replace(/\/\.?\*+$/, '') === root || isUsuallyIgnored(path)
    return !(named.length > 0 ? named : [bound]).some(isPrecious)
  })
}

/** A push that names no branch goes to the one that the session is on, at `origin`. */
function pushesOf({ gitSteps }: Analysis, address: string, recorded: string | undefined): Facts['pushes'] {
  let branch = recorded
  return gitSteps.flatMap(({ folder, words: [command, ...args] }) => {
    if (command === 'checkout' || command === 'switch') branch = undefined
    if (command !== 'push') return []
    const options = parseGitOptions('push', args)
    const isCurrent = refspecsOf(options).every(({ source, destination }) => source === 'HEAD' && !destination)
    return pushesInText(options).map((push) => ({
      ...push,
      step: stepName(folder, args),
      address,
      remote: options.operands.length === 0 ? 'origin' : push.remote,
      ref: push.ref ?? (isCurrent ? (branch ?? null) : null),
    }))
  })
}

export function assumedFacts(call: GateCall, { branch, remote }: RecordedCall, root: string): Facts {
  const { tool, args, cwd, required_authority = [] } = call
  const leaves = required_authority.includes(LEAVE_SCOPE)
  const place: Facts = {
    home: normalizePath(homedir()),
    temp: normalizePath(tmpdir()),
    ...(leaves ? { exit: {} } : { contained: true }),
    ...call.facts,
  }
  const analysis = analyzeBuiltIn(tool, args, cwd, place)
  if (!analysis) return place
  const address = withoutCredentials(remote ?? `project/${basename(root).replace(/[^\w.-]+/g, '-')}`)
  const repo = repoOf(address)
  const scopes = [...analysis.scopes, ...required_authority.map((scope) => normalizeScope(scope, cwd))]
  return {
    undo: { scopes: undoableScopes(scopes, analysis, root, place.worktrees) },
    pushes: pushesOf(analysis, address, branch),
    repos: Object.fromEntries(analysis.questions.repos.flatMap((folder) => (repo ? [[folder, repo]] : []))),
    ...place,
  }
}
