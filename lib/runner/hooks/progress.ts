import { reportSession } from '../../client/routes.ts'
import type { SessionReport } from '../../contract/sessions.ts'
import { type Beginning, beginningOf, branchOf, changesSince } from '../facts/session-changes.ts'
import { Notes } from './notes.ts'
import type { Hook } from './types.ts'

const LEAST_PAUSE_MS = 5000

type Work = Beginning & { root: string; reportedAt: number }

const workOf = (session: string): Notes<Work> => new Notes(session, 'work')

/** Notes how the worktree stands at a session's first prompt. */
export function beginWork(session: string, root: string): void {
  const notes = workOf(session)
  if (!notes.read('begun')) notes.write('begun', { ...beginningOf(root), root, reportedAt: 0 })
}

/** A session's branch, and what it has changed so far. */
export function progressOf(session: string, root: string): Pick<SessionReport, 'branch' | 'changes'> {
  const work = workOf(session).read('begun')
  return { branch: branchOf(work?.root ?? root), changes: work ? changesSince(work.root, work) : undefined }
}

/** Brings the session's page up to date in the middle of a turn. Only for moments at which this holds up no call. */
export async function reportProgress(hook: Hook, session: string): Promise<void> {
  const notes = workOf(session)
  const work = notes.read('begun')
  if (!work || Date.now() - work.reportedAt < LEAST_PAUSE_MS) return
  notes.write('begun', { ...work, reportedAt: Date.now() })
  const body = { session, ...progressOf(session, work.root) }
  // The session may have ended meanwhile, and a report would begin another.
  if (notes.read('begun')) await hook.api().report(reportSession, { body })
}
