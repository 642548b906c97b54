import { existsSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { resolve } from 'node:path'
import type { GateDecision, ToolCall } from '../../client/gate.ts'
import { messageOf } from '../../contract/errors.ts'
import type { Facts } from '../../contract/facts.ts'
import { analyzeBuiltIn } from '../../core/classify/builtin.ts'
import { DISCARD_SCOPE, losesOnlyFiles } from '../../core/classify/undoable.ts'
import { maskSecrets } from '../../core/proof/mask.ts'
import { normalizeScope, parseScope } from '../../core/scopes/scopes.ts'
import type { Analysis } from '../../core/shell/effects.ts'
import { describeAction } from '../../core/wording/action-words.ts'
import { storable } from '../../core/wording/clip.ts'
import { attempt, realPath } from '../facts/real-path.ts'
import { gitFolderOf, holds, isTooWide, type Repository, repositoriesAround, worktreesOf } from '../facts/repository.ts'
import { Losses } from './losses.ts'
import { pruneIfDue } from './prune.ts'
import { keep, type Snapshot, takeSnapshot, type Worktree } from './snapshots.ts'

type Allowed = Pick<GateDecision, 'call_id' | 'args'> & Partial<Pick<GateDecision, 'request_id'>>

export interface Protection<Call> {
  /** With `facts.undo`, if a snapshot was due. */
  call: Call
  /** Once the call is allowed, files its snapshot under the call's id. Throws if that fails and the gate counted on it. */
  keep(allowed: Allowed): Promise<void>
}

const keepNothing = async (): Promise<void> => {}

/** After a longer wait for the gate, or any for a person, the files may have changed. */
const STALE_MS = 1000
const KEEPS_FILES = /^(?:network\.|secret\.read|forge\.write|git\.push)/

/** The session's worktree, in the connected project or else in the repository around `cwd`. */
export function worktreeFor(cwd: string, project?: Repository, root?: string): Worktree | null {
  const around = project ? undefined : repositoriesAround(realPath(root ?? cwd))[0]
  const repository = project ?? around
  const top = repository && realPath(around?.worktree ?? root ?? repository.root)
  if (!repository || !top || isTooWide(top) || top === realPath(tmpdir())) return null
  const git = realPath(gitFolderOf(repository))
  // A pointer may lead anywhere.
  const isGit = git === `${top}/.git` || existsSync(`${git}/objects`)
  return { root: top, git: isGit ? git : undefined, worktrees: worktreesOf(repository) }
}

/** An edit says what it replaces. Anything else that writes may lose what was there. */
function mayDestroy({ tool, args = {} }: ToolCall, cwd: string, scopes: string[]): boolean {
  if (tool === 'write_file') return existsSync(resolve(cwd, String(args.path)))
  if (tool === 'shell') return scopes.some((scope) => !KEEPS_FILES.test(scope))
  const adds = tool === 'edit_files' && /\*\*\* Add File: /.test(JSON.stringify(args))
  return adds || /^mcp/i.test(tool) || scopes.some((scope) => scope.startsWith('filesystem.delete'))
}

/** Which of a call's scopes its snapshots make undoable, and why another is not. */
function judge(scopes: string[], declared: string[], analysis: Analysis, snapshots: Snapshot[]): Facts['undo'] {
  const judges = snapshots.map((snapshot) => ({ root: snapshot.root, losses: new Losses(snapshot) }))
  const lossesAt = (path: string): Losses | undefined => judges.find(({ root }) => holds(root, path))?.losses
  function lossesOf(scope: string): (string | null | undefined)[] {
    if (scope === DISCARD_SCOPE) {
      const discards = analysis.discards.map(({ folder, ignored }) => ({ folder: realPath(folder), ignored }))
      const named = discards.some(({ ignored }) => ignored) ? analysis.mentions : []
      return [
        ...discards.map((each) => lossesAt(each.folder)?.ofDiscard(each)),
        ...named
          .filter((path) => !discards.some(({ folder }) => folder === path))
          .map((path) => lossesAt(path)?.ofDelete(path)),
      ]
    }
    // The scope of a glob names the folder that holds its matches.
    const bound = parseScope(scope).resource ?? ''
    const patterns = analysis.deletes.filter((path) => holds(bound, path))
    const whole = declared.includes(scope) || patterns.length === 0 ? [bound] : []
    return [...whole, ...patterns].map((pattern) => lossesAt(pattern)?.ofDelete(pattern))
  }
  const judged = scopes
    .filter((scope) => losesOnlyFiles(scope, analysis))
    .map((scope) => ({ scope, lost: lossesOf(scope) }))
  const problem = judged.flatMap(({ lost }) => lost).find(Boolean)
  return {
    scopes: judged
      .filter(({ lost }) => lost.every((each) => each === null))
      .map(({ scope }) => scope)
      .slice(0, 1000),
    problem: problem ? storable(problem, 500) : undefined,
  }
}

/**
 * Saves a snapshot of each worktree that a call may destroy files in, and says what of the call can then be undone.
 * `insisted` are scopes that the caller wants asked about in any case.
 */
export async function protect<Call extends ToolCall>(
  call: Call,
  own: Worktree | null,
  insisted: string[] = [],
): Promise<Protection<Call>> {
  const { tool, args = {}, cwd = process.cwd() } = call
  const analysis = own && analyzeBuiltIn(tool, args, cwd, call.facts)
  const declared = (call.required_authority ?? []).map((scope) => normalizeScope(scope, cwd))
  const scopes = [...new Set([...(analysis?.scopes ?? []), ...declared])]
  if (!own || !mayDestroy(call, cwd, scopes)) return { call, keep: keepNothing }

  const innermost = [...new Set([own.root, ...own.worktrees])].sort((a, b) => b.length - a.length)
  const { writes = [], deletes = [], mentions = [], discards = [] } = analysis ?? {}
  const touched = [own.root, cwd, ...writes, ...deletes, ...mentions, ...discards.map(({ folder }) => folder)]
  const reached = new Set(touched.map((path) => innermost.find((root) => holds(root, path))))
  const take = (): Promise<Snapshot[]> =>
    Promise.all(innermost.filter((root) => reached.has(root)).map((root) => takeSnapshot({ ...own, root })))
  const assess = (snapshots: Snapshot[]): Facts['undo'] =>
    analysis
      ? judge(
          scopes.filter((scope) => !insisted.some((each) => normalizeScope(each, cwd) === scope)),
          declared,
          analysis,
          snapshots,
        )
      : { scopes: [] }
  try {
    let snapshots = await take()
    const takenAt = Date.now()
    const undo = assess(snapshots)
    const added = (): number => snapshots.reduce((sum, each) => sum + each.added, 0)
    async function file({ call_id, request_id, args: final }: Allowed): Promise<void> {
      const first = request_id || Date.now() - takenAt > STALE_MS ? added() : null
      if (first !== null) snapshots = await take()
      const summary = describeAction({ tool, args: maskSecrets(final) })
      for (const each of snapshots) keep({ call: call_id, summary, session: call.session, at: Date.now(), ...each })
      attempt(() => pruneIfDue((first ?? 0) + added()))
    }
    const fail = (error: unknown): void => {
      const message = `No snapshot could be saved before this call: ${messageOf(error)}.`
      if (undo?.scopes.length) throw new Error(message)
      console.error(`beckon: ${message}`)
    }
    return { call: { ...call, facts: { ...call.facts, undo } }, keep: (allowed) => file(allowed).catch(fail) }
  } catch (error) {
    attempt(() => pruneIfDue(0))
    const problem = storable(`No snapshot could be saved: ${messageOf(error)}.`, 500)
    return {
      call: { ...call, facts: { ...call.facts, undo: { scopes: [], failed: true, problem } } },
      keep: keepNothing,
    }
  }
}
