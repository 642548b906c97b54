import { riskRank } from '../../../contract/common.ts'
import { BeckonError } from '../../../contract/errors.ts'
import type { Push } from '../../../contract/facts.ts'
import type { GateCall } from '../../../contract/gate.ts'
import { parseJson } from '../../../contract/json.ts'
import { isOpen } from '../../../core/decisions/deadlines.ts'
import { pausedVerdict, type Verdict, verdict } from '../../../core/decisions/decide.ts'
import { actionDigest } from '../../../core/proof/digest.ts'
import { pushIdentity } from '../../../core/scopes/pushes.ts'
import type { Prisma } from '../../db/prisma/client.ts'
import type { Sql } from '../../db/sql.ts'
import { SYSTEM } from '../actor.ts'
import { type AgentState, pausedOf } from '../records/agent-state.ts'
import { isUsedUp, lapseOf } from '../records/grant.ts'
import { findingsOf, storedResult, WITH_AGENT } from '../records/request.ts'
import { isLive, spellingsOf, UNNAMED } from '../records/session.ts'
import { settle, withdrawal } from '../requests/settle.ts'
import type { AgentTx } from '../transaction.ts'

const REQUEST_DETAILS = { ...WITH_AGENT, grants: true } satisfies Prisma.RequestInclude
const CALL_DETAILS = {
  session: true,
  request: { include: REQUEST_DETAILS },
  uses: { include: { grant: true } },
} satisfies Prisma.CallInclude

export type KnownCall = Prisma.CallGetPayload<{ include: typeof CALL_DETAILS }>
/** The request that a call waits for, with the grant that its approval gave. */
export type AwaitedRequest = Prisma.RequestGetPayload<{ include: typeof REQUEST_DETAILS }>

type Declared = Pick<
  GateCall,
  'required_authority' | 'risk_level' | 'confidence' | 'linked_paths' | 'server' | 'runner_tool'
>

/** What a runner says of a call beside the action itself. It is kept as first sent, so a repeat cannot drop any. */
export function declaredBy(call: Declared): Declared {
  const { required_authority, risk_level, confidence, linked_paths, server, runner_tool } = call
  return { required_authority, risk_level, confidence, linked_paths, server, runner_tool }
}

/** Nearly every id is new, and this is far cheaper than the full read. */
export const isKnownCall = async (sql: Sql, agentId: string, callId: string): Promise<boolean> =>
  (await sql.prepared`SELECT 1 FROM calls WHERE agent_id = ${agentId} AND call_id = ${callId}`).length > 0

/** Whether a call that was allowed, and has yet to run, would now push something else. */
function pushesOthers({ decision, outcome, editedArgs, pushes }: KnownCall, { facts }: GateCall): boolean {
  if (decision !== 'allow' || outcome || editedArgs !== null || !pushes) return false
  const allowed: Push[] = parseJson(pushes)
  const lookedUp = allowed.filter(({ tip }) => tip)
  return (
    lookedUp.length > 0 && (facts?.pushes ?? []).some(({ tip }) => tip && !lookedUp.some((push) => push.tip === tip))
  )
}

/** The call that already has this id. An id stands for one call, so anything else under it is a 409. */
export async function loadKnownCall(tx: AgentTx, agentId: string, call: GateCall): Promise<KnownCall> {
  const where = { agentId_callId: { agentId, callId: call.call_id } }
  const known = await tx.db.call.findUniqueOrThrow({ where, include: CALL_DETAILS })
  const first: Declared = parseJson(known.declared)
  const same =
    known.actionDigest === actionDigest(call) &&
    spellingsOf(known.session.name).includes(call.session ?? UNNAMED) &&
    (call.required_authority ?? []).every((scope) => first.required_authority?.includes(scope)) &&
    riskRank(call.risk_level ?? 'none') <= riskRank(first.risk_level ?? 'none')
  if (same && !pushesOthers(known, call)) return known
  const detail =
    'This call_id was used with another tool, arguments, folder, session, authority or commits. Use a new one.'
  throw new BeckonError('conflict', detail)
}

const LAPSES: Record<string, string> = {
  revoked: 'Its grant was revoked.',
  expired: 'Its grant has expired.',
  session_ended: 'Its session has ended.',
  authority_lost: 'Whoever granted it no longer has that authority.',
}

function lapsed(grants: AwaitedRequest['grants'], now: Date): Verdict | null {
  const lapse = grants.map((grant) => lapseOf(grant, now)).find(Boolean)
  return lapse ? verdict('deny', `grant_${lapse}`, LAPSES[lapse] ?? 'Its grant has ended.') : null
}

export const SESSION_ENDED = verdict('deny', 'session_ended', 'Its session has ended.')

/** Why an allow that was given no longer holds, if it does not. */
export function withdrawnAllow({ agent }: AgentState, known: KnownCall, now: Date): Verdict | null {
  if (known.withdrawnReason) return verdict('deny', 'withdrawn', known.withdrawnReason)
  if (known.outcome) return verdict('deny', 'finished', 'This call has already run. Use a new call_id to run it again.')
  const paused = pausedOf(agent, known.session)
  if (paused) return pausedVerdict(paused)
  if (!isLive(known.session, now)) return SESSION_ENDED
  return lapsed(
    known.uses.map(({ grant }) => grant),
    now,
  )
}

/** The denial that follows from how a call's request ended, if any does. */
export function refusalBy(request: AwaitedRequest, now: Date): Verdict | null {
  if (isOpen(request, now)) return null
  const what = request.kind === 'summary' ? 'the steps before this call' : 'this call'
  switch (request.status) {
    case 'approved':
      return lapsed(request.grants, now)
    case 'denied':
      return verdict('deny', 'denied', `${request.settledByName} denied ${what}.`)
    case 'cancelled':
      return verdict('deny', 'cancelled', `The request was withdrawn. ${storedResult(request)?.comment ?? ''}`.trim())
    default:
      return verdict('deny', 'expired', `Nobody decided on ${what} in time.`)
  }
}

/** Whether the request was approved, and the call that it approved has yet to be let through. */
export const holdsApproval = ({ grants: [grant] }: AwaitedRequest, now: Date): boolean =>
  grant !== undefined && !grant.actionAdmitted && !isUsedUp(grant) && !lapseOf(grant, now)

/** For a retry under a new id: the request of an identical call that has not been told its decision. */
export async function findJoinable(tx: AgentTx, sessionId: string, call: GateCall): Promise<AwaitedRequest | null> {
  const twin = await tx.db.call.findFirst({
    where: { sessionId, actionDigest: actionDigest(call), requestId: { not: null }, decision: 'pending' },
    select: { request: { include: REQUEST_DETAILS } },
    orderBy: { id: 'desc' },
  })
  const request = twin?.request
  if (!request) return null
  return isOpen(request, tx.now) || request.status === 'denied' || holdsApproval(request, tx.now) ? request : null
}

/** A request about a push is about its commits. For others it is of no use, so it is withdrawn if it still waits. */
export async function unlessOutdated(
  tx: AgentTx,
  request: AwaitedRequest,
  call: GateCall,
): Promise<AwaitedRequest | null> {
  const isSame = pushIdentity(findingsOf(request).facts?.pushes) === pushIdentity(call.facts?.pushes)
  if (isSame || request.kind !== 'call' || refusalBy(request, tx.now)) return request
  if (isOpen(request, tx.now)) await settle(tx, SYSTEM, request, withdrawal(SYSTEM, 'What it would push has changed.'))
  return null
}
