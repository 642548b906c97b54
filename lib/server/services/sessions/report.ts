import { type Changes, MESSAGE_LENGTH, type Session, type SessionReport } from '../../../contract/sessions.ts'
import { maskTokens } from '../../../core/proof/mask.ts'
import type { Context } from '../../context.ts'
import type { AgentActor } from '../actor.ts'
import { loadAgent } from '../records/agent.ts'
import { labelOf } from '../records/session-words.ts'
import { withAgentLock } from '../transaction.ts'
import { addEntry, keptText } from './entries.ts'
import { getSession } from './list.ts'
import { findStopped, openSession } from './open.ts'
import { finishTurn, resumeWork } from './turns.ts'

const TITLE_LENGTH = 200

const toTitle = (text: string): string =>
  keptText(keptText(text, MESSAGE_LENGTH).replace(/\s+/g, ' ').trim(), TITLE_LENGTH)

const maskPaths = ({ files, commits }: Changes): Changes => ({
  commits,
  files: files.map((file) => ({ ...file, path: maskTokens(file.path) })),
})

export async function reportSession(ctx: Context, actor: AgentActor, report: SessionReport): Promise<Session> {
  const [prompt = '', message = ''] = [report.prompt, report.message].map((text) =>
    keptText(text?.trim() ?? '', MESSAGE_LENGTH),
  )
  const given = toTitle(report.title ?? '')
  const branch = report.branch === undefined ? undefined : maskTokens(report.branch.trim()) || null
  const changes = report.changes && maskPaths(report.changes)

  const id = await withAgentLock(ctx, actor, async (tx) => {
    const agent = await loadAgent(tx.sql, actor.id)
    const stopped = await findStopped(tx, agent.id, report.session)
    if (stopped && !prompt) return stopped.id
    if (stopped) await tx.db.session.update({ where: { id: stopped.id }, data: { stopped: false } })
    let session = await openSession(tx, actor, { agent, name: report.session, cwd: report.root })
    const title = given || (labelOf(session, true, tx.now).title === null && toTitle(prompt))
    const data = { branch, lastSeenAt: tx.now, ...(title ? { title, titledAt: tx.now } : {}) }
    await tx.db.session.update({ where: { id: session.id }, data })
    if (changes) {
      const { files, commits } = changes
      const sum = (key: 'added' | 'removed'): number => files.reduce((total, file) => total + file[key], 0)
      const totals = { commits, file_count: files.length, added: sum('added'), removed: sum('removed') }
      const row = { sessionId: session.id, totals, files }
      await tx.db.sessionChanges.upsert({ where: { sessionId: session.id }, create: row, update: row })
    }
    if (prompt) await addEntry(tx, session, { kind: 'prompt', text: prompt })
    if (prompt || report.state === 'working') session = await resumeWork(tx, session)
    if (report.state === 'finished') await finishTurn(tx, agent, session, message)
    else if (message) await addEntry(tx, session, { kind: 'progress', text: message })
    tx.notify('session', session.id, agent.id)
    return session.id
  })
  return getSession(ctx, actor, id)
}
