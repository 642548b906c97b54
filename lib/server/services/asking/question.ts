import { notFound } from '../../../contract/errors.ts'
import type { Agent, Session } from '../../db/prisma/client.ts'
import { type JsonRow, type Sql, toModel } from '../../db/sql.ts'
import { type AgentActor, SYSTEM } from '../actor.ts'
import { recallAnswer } from '../memory/recall.ts'
import type { RequestRow } from '../records/request.ts'
import { UNNAMED } from '../records/session.ts'
import { type Draft, insertRequest } from '../requests/insert.ts'
import { requireBelowPendingLimit } from '../requests/pending-limit.ts'
import { settle } from '../requests/settle.ts'
import { openSession } from '../sessions/open.ts'
import type { AgentTx } from '../transaction.ts'

/** An agent that asks a question. */
export interface Asker {
  agent: Agent
  /** The unended session that it named, which may have gone idle. */
  session: Session | null
  /** Its pending requests, with those that have expired since the last sweep. */
  unsettled: number
}

export async function loadAsker(sql: Sql, agentId: string, session: string = UNNAMED): Promise<Asker> {
  const [found] = await sql.prepared<{ agent: JsonRow; session: JsonRow | null; unsettled: number }>`
    SELECT to_json(a) AS agent,
      (SELECT to_json(s) FROM sessions s WHERE agent_id = a.id AND name = ${session} AND ended_at IS NULL) AS session,
      (SELECT count(*)::int FROM requests WHERE agent_id = a.id AND settled_at IS NULL) AS unsettled
    FROM agents a WHERE id = ${agentId}`
  if (!found) throw notFound('agent', agentId)
  return {
    agent: toModel('Agent', found.agent),
    session: found.session && toModel('Session', found.session),
    unsettled: found.unsettled,
  }
}

/** Stores a question, and answers it at once if a kept answer fits. */
export async function raiseQuestion(
  tx: AgentTx,
  actor: AgentActor,
  { agent, session: found, unsettled }: Asker,
  given: Pick<Draft, 'body' | 'people' | 'findings' | 'idempotencyKey'>,
): Promise<RequestRow> {
  const { session: name } = given.body
  const session = name === undefined ? null : await openSession(tx, actor, { agent, name, found })
  const { settlement, why } = await recallAnswer(tx, given.body)
  if (!settlement) await requireBelowPendingLimit(tx, agent, unsettled)
  const findings = { why, ...given.findings }
  const row = await insertRequest(tx, actor, { kind: 'question', agent, session, ...given, findings })
  return (settlement && (await settle(tx, SYSTEM, row, settlement))) ?? row
}
