import { ERASED, type Level } from '../../../contract/common.ts'
import { BeckonError, invalidField, notFound } from '../../../contract/errors.ts'
import type { Outcome } from '../../../contract/gate.ts'
import { parseJson, stringifyJson } from '../../../contract/json.ts'
import type { CallOutcome } from '../../../contract/receipts.ts'
import type { LevelEvent } from '../../../core/decisions/levels.ts'
import { maskSecrets } from '../../../core/proof/mask.ts'
import { asPushed } from '../../../core/scopes/pushes.ts'
import { clip } from '../../../core/wording/clip.ts'
import type { Context } from '../../context.ts'
import type { Agent as AgentRow, Call, Session } from '../../db/prisma/client.ts'
import type { AgentActor } from '../actor.ts'
import { applyLevelEvent } from '../levels/apply.ts'
import { loadAgent } from '../records/agent.ts'
import { levelOf, liveAt, UNNAMED } from '../records/session.ts'
import { openSession } from '../sessions/open.ts'
import { type AgentTx, withAgentLock } from '../transaction.ts'
import { awaitEarlierOutcome, countFailuresSince } from './outcome-order.ts'

const ERROR_LENGTH = 4000
const CALLS_RECALLED = 500
/** Matches a call's tool and scopes if it changes files. */
const EDITS =
  '^(write_file|edit_files|delete_file) | (filesystem[.](write|delete)|git[.](commit|destructive)|package[.]install)'

/** A recorded outcome: where it counts, and as what. Null for a repeat. */
type Recorded = { session: Session; event: LevelEvent | null } | null

export async function reportOutcome(
  ctx: Context,
  actor: AgentActor,
  sent: Outcome,
): Promise<{ recorded: boolean; level: Level }> {
  const { call_id, task_id } = sent
  const id = call_id ?? task_id
  if (id === undefined || (call_id && task_id)) throw invalidField('call_id', 'Give either call_id or task_id.')
  const outcome = { ...sent, error: sent.error && clip(maskSecrets(sent.error), ERROR_LENGTH) }
  if (call_id && !sent.ok) await awaitEarlierOutcome(ctx, actor.id, call_id)
  return withAgentLock(ctx, actor, async (tx) => {
    const agent = await loadAgent(tx.sql, actor.id)
    const recorded = await (call_id ? finishCall(tx, actor, id, outcome) : finishTask(tx, actor, agent, id, outcome))
    const { session = null, event } = recorded ?? {}
    const after = event ? await applyLevelEvent(tx, agent, session, event) : { agent, session }
    return { recorded: recorded !== null, level: levelOf(after.agent, after.session) }
  })
}

const outcomeOf = (ok: boolean, interrupted: boolean | undefined): CallOutcome =>
  interrupted ? 'interrupted' : ok ? 'ok' : 'failed'

const failure = (what: string, error: string | undefined): LevelEvent => ({
  type: 'failure',
  error: error || `${what} failed.`,
})

/** Whether the same call failed when the session last made it, and nothing has been edited since. */
async function failedBefore({ sql }: AgentTx, { id, agentId, sessionId, actionDigest }: Call): Promise<boolean> {
  const [last] = await sql<{ failed: boolean | null }>`
    SELECT outcome = 'failed' AS failed
    FROM (SELECT * FROM calls WHERE agent_id = ${agentId} AND id < ${id} ORDER BY id DESC LIMIT ${CALLS_RECALLED}) c
    WHERE session_id = ${sessionId} AND decision = 'allow' AND (action_digest = ${actionDigest}
      OR (outcome IS DISTINCT FROM 'failed' AND (tool || ' ' || array_to_string(scopes, ' ')) ~ ${EDITS}))
    ORDER BY id DESC LIMIT 1`
  return last?.failed === true
}

async function finishCall(
  tx: AgentTx,
  actor: AgentActor,
  callId: string,
  { ok, interrupted, ...reported }: Outcome,
): Promise<Recorded> {
  const agentId = actor.id
  const call = await tx.db.call.findUnique({
    where: { agentId_callId: { agentId, callId } },
    include: { session: true },
  })
  if (!call) throw notFound('call', callId)
  if (call.decision !== 'allow')
    throw new BeckonError('conflict', 'This call was not allowed, so it has no outcome to report.')
  if (call.outcome) return null
  const outcome = outcomeOf(ok, interrupted)
  // An error may quote the command, which would bring erased text back.
  const { error, pushed }: Partial<Outcome> = call.summary === ERASED ? {} : reported
  const pushes = (pushed && call.pushes && asPushed(parseJson(call.pushes), maskSecrets(pushed))) || undefined
  const finished = { outcome, error, finishedAt: tx.now, pushes: pushes && stringifyJson(pushes) }
  await tx.db.call.updateMany({ where: { id: call.id }, data: finished })
  const { session, scopes, requestId, summary } = call
  const data = { call_id: callId, summary, ok, outcome, error, pushes }
  tx.audit({ type: 'call.finished', actor, agentId, session: session.name, requestId, scopes, data })
  tx.notify('call', null, agentId)

  if (interrupted) return { session, event: null }
  const isSlight = call.risk === 'none' || call.risk === 'low'
  if (!ok) return { session, event: !isSlight || (await failedBefore(tx, call)) ? failure(summary, error) : null }
  const failuresSince = call.risk !== 'none' && session.failures > 0 ? await countFailuresSince(tx, call) : 0
  if (failuresSince > 0) return { session, event: { type: 'overtaken', failuresSince } }
  if (isSlight) return { session, event: call.risk === 'low' ? { type: 'progress' } : null }
  const unreviewed = await tx.db.session.findFirst({
    where: { agentId, unreviewedSteps: { gt: 0 } },
    select: { id: true },
  })
  return { session, event: { type: 'success', stepsUnreviewed: unreviewed !== null } }
}

/** A task belongs to the session of its latest request, else to that of the agent's latest call. */
async function sessionOfTask(tx: AgentTx, agentId: string, taskId: string): Promise<string> {
  const latest = {
    where: { agentId, session: liveAt(tx.now) },
    select: { session: true },
    orderBy: { id: 'desc' },
  } as const
  const use =
    (await tx.db.request.findFirst({ ...latest, where: { ...latest.where, taskId } })) ??
    (await tx.db.call.findFirst(latest))
  return use?.session?.name ?? UNNAMED
}

async function finishTask(
  tx: AgentTx,
  actor: AgentActor,
  agent: AgentRow,
  taskId: string,
  outcome: Outcome,
): Promise<Recorded> {
  const { ok, error, interrupted } = outcome
  const { count } = await tx.db.taskOutcome.createMany({
    data: { agentId: agent.id, taskId, ok, at: tx.now },
    skipDuplicates: true,
  })
  if (count === 0) return null
  const name = outcome.session ?? (await sessionOfTask(tx, agent.id, taskId))
  const session = await openSession(tx, actor, { agent, name })
  const data = { task_id: taskId, ok, outcome: outcomeOf(ok, interrupted), error }
  tx.audit({ type: 'task.finished', actor, agentId: agent.id, session: name, data })
  tx.notify('task', null, agent.id)
  if (interrupted) return { session, event: null }
  return { session, event: ok ? { type: 'progress' } : failure(`The task ${taskId}`, error) }
}
