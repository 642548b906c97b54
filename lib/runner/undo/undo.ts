import { mkdirSync } from 'node:fs'
import { messageOf } from '../../contract/errors.ts'
import { CliError } from '../../server/host/cli-error.ts'
import { realPath } from '../facts/real-path.ts'
import { holds } from '../facts/repository.ts'
import { type Plan, planRestore } from './changes.ts'
import { type Failure, restore } from './restore.ts'
import { keep, placeFolders, type Saved, type Snapshot, savedIn, takeSnapshot } from './snapshots.ts'

export interface Undone extends Plan {
  saved: Saved
  /** The call that takes this undo back. Null if it changed nothing. */
  call: string | null
  failures: Failure[]
}

const allSaved = (): Saved[] => placeFolders().flatMap(savedIn)

/** The snapshots of the innermost folder around `cwd` that has any, newest first. It needs no repository to be there. */
export function snapshotsAround(cwd: string): Saved[] {
  const around = allSaved().filter(({ root }) => holds(root, realPath(cwd)))
  const innermost = around.reduce((longest, { root }) => Math.max(longest, root.length), 0)
  return around.filter(({ root }) => root.length === innermost)
}

/** A call has a snapshot for each worktree that it reached. Where it was retried, the first counts. */
function snapshotsOf(call: string, cwd: string): Saved[] {
  const all = allSaved()
  const exact = all.filter((saved) => saved.call === call)
  const found = exact.length > 0 ? exact : all.filter((saved) => call.length >= 4 && saved.call.endsWith(call))
  const here = found.find(({ root }) => holds(root, realPath(cwd)))
  // Runners choose the ids, so two sessions may have the same.
  const chosen = found.filter(({ session }) => !here || session === here.session)
  const calls = new Set(chosen.map((saved) => `${saved.session} ${saved.call}`))
  if (calls.size === 0) throw new CliError(`No snapshot was taken before a call "${call}". See "beckon undo --list".`)
  if (calls.size > 1)
    throw new CliError(`"${call}" fits ${calls.size} calls. Give its whole id, in its project's folder.`)
  return [...new Map(chosen.map((saved) => [saved.root, saved])).values()]
}

async function present(saved: Saved): Promise<Snapshot> {
  if (realPath(saved.root) !== saved.root) throw new CliError(`${saved.root} has become a link. Remove it first.`)
  mkdirSync(saved.root, { recursive: true })
  return takeSnapshot(saved).catch((error: unknown) => {
    throw new CliError(`Nothing was changed, since the files as they are now could not be saved: ${messageOf(error)}.`)
  })
}

/** Puts back the files from before a call: by default the latest since which any was lost or changed. */
export async function undo(cwd: string, call: string | undefined, dryRun = false): Promise<Undone[]> {
  const id = `undo-${Date.now().toString(36)}`
  function carryOut(saved: Saved, now: Snapshot, plan: Plan): Undone {
    if (dryRun || plan.changes.length === 0) return { saved, call: null, failures: [], ...plan }
    const changed = plan.changes.map(({ path }) => path)
    keep({ call: id, summary: `Undo ${saved.call}`, at: Date.now(), changed, ...now })
    return { saved, call: id, failures: restore(plan.changes), ...plan }
  }
  if (call !== undefined) {
    const undone: Undone[] = []
    for (const saved of snapshotsOf(call, cwd)) {
      const now = await present(saved)
      undone.push(carryOut(saved, now, planRestore(saved, now)))
    }
    return undone
  }
  const snapshots = snapshotsAround(cwd)
  if (!snapshots[0])
    throw new CliError(`There is no snapshot of ${cwd}. Run this in a connected project, or name a call.`)
  const now = await present(snapshots[0])
  for (const saved of snapshots) {
    const plan = planRestore(saved, now)
    if (plan.changes.length > 0) return [carryOut(saved, now, plan)]
  }
  return []
}
