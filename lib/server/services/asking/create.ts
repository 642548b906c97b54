import { invalidField, notFound } from '../../../contract/errors.ts'
import type { BeckonRequest, Kind, NewRequest } from '../../../contract/requests.ts'
import { canAct } from '../../../core/decisions/approvers.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import { type Colleague, findColleague } from '../../../core/decisions/routing.ts'
import { digest } from '../../../core/proof/digest.ts'
import type { Context } from '../../context.ts'
import type { Agent, Session } from '../../db/prisma/client.ts'
import { type JsonRow, type Sql, toModel } from '../../db/sql.ts'
import { type AgentActor, SYSTEM } from '../actor.ts'
import { loadColleagues } from '../colleagues.ts'
import { recallAnswer } from '../memory/recall.ts'
import { type RequestRow, WITH_AGENT } from '../records/request.ts'
import { UNNAMED } from '../records/session.ts'
import { checkRequest } from '../requests/check.ts'
import { type Draft, insertRequest, requireBelowPendingLimit, requireKeyLength } from '../requests/insert.ts'
import { presentRequest } from '../requests/present.ts'
import { settle } from '../requests/settle.ts'
import { runCheck } from '../schema-checks.ts'
import { openSession } from '../sessions/open.ts'
import { type AgentTx, type Tx, withAgentLock } from '../transaction.ts'
import { raiseConsent } from './consent.ts'

export interface CreateOptions {
  idempotencyKey?: string | undefined
  /** Return the identical request that is still pending, if there is one. */
  join?: boolean | undefined
  /** For an authority request that is a skill's confirmation. */
  kind?: Extract<Kind, 'confirmation'> | undefined
}

export async function createRequest(
  ctx: Context,
  agent: AgentActor,
  body: NewRequest,
  options: CreateOptions = {},
): Promise<BeckonRequest> {
  requireKeyLength(options.idempotencyKey)
  await checkRequest(agent.id, body)
  const findings = body.schema ? { unfit_defaults: await runCheck(agent.id, 'unfitDefaults', body.schema) } : {}
  const row = await withAgentLock(ctx, agent, async (tx) => {
    const [asker, people] = await Promise.all([
      body.dimension === 'authority' ? null : loadAsker(tx.sql, agent.id, body.session),
      loadColleagues(tx.sql),
    ])
    const earlier = await findEarlier(tx, agent.id, body, options)
    if (earlier) return earlier
    requireAddressee(people, body.to)
    const given = { body, people, findings, idempotencyKey: options.idempotencyKey }
    return asker
      ? raiseQuestion(tx, agent, asker, given)
      : raiseConsent(tx, agent, { ...given, kind: options.kind ?? 'consent' })
  })
  return presentRequest(ctx, row, ctx.now())
}

async function findEarlier(
  tx: Tx,
  agentId: string,
  body: NewRequest,
  { idempotencyKey, join }: CreateOptions,
): Promise<RequestRow | null> {
  if (idempotencyKey !== undefined) {
    const row = await tx.db.request.findFirst({ where: { agentId, idempotencyKey }, include: WITH_AGENT })
    if (row && row.bodyDigest !== digest(body))
      throw invalidField('Idempotency-Key', 'This key was used with another body. Use a new key for a new request.')
    if (row) return row
  }
  if (!join) return null
  return tx.db.request.findFirst({
    where: { agentId, bodyDigest: digest(body), ...openAt(tx.now) },
    include: WITH_AGENT,
  })
}

function requireAddressee(people: Colleague[], to: string | undefined): void {
  if (to === undefined || findColleague(people.filter(canAct), to)) return
  throw invalidField('to', 'No active member has this id or email. Leave it out to reach the owner.')
}

/** An agent that asks a question. */
interface Asker {
  agent: Agent
  /** The unended session that it named, which may have gone idle. */
  session: Session | null
  /** Its pending requests, with those that have expired since the last sweep. */
  unsettled: number
}

async function loadAsker(sql: Sql, agentId: string, session: string = UNNAMED): Promise<Asker> {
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
async function raiseQuestion(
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
