import type { Action } from '../../../contract/requests.ts'
import { openAt } from '../../../core/decisions/deadlines.ts'
import { decide, type LiveGrant, type Verdict } from '../../../core/decisions/decide.ts'
import { closeOvertaken } from '../gate/effects.ts'
import { type AgentState, callOf, loadAgentState, type Reader, situationOf } from '../records/agent-state.ts'
import { remotesOfGrant } from '../records/grant.ts'
import { bodyOf, findingsOf, type RequestRow, WITH_AGENT } from '../records/request.ts'
import type { AgentTx } from '../transaction.ts'

const MOST_CHECKED = 200

/** A grant, whether it has been given or is only being weighed. */
interface Offer extends Pick<LiveGrant, 'id' | 'scopes' | 'lasts' | 'maxUses' | 'remotes' | 'lacksPasskey'> {
  agentId: string
  /** Null where it holds in any session. */
  sessionId: string | null
  /** The request that it answers. If that has an action, one use is kept for it. */
  request: RequestRow | null
}

type Covered = { row: RequestRow; action: Action; verdict: Verdict }

/** The other waiting calls that the gate would let through by this grant, oldest first, as far as its uses go. */
export async function findCovered(
  reader: Reader,
  { agentId, sessionId, request, ...offer }: Offer,
): Promise<Covered[]> {
  const kept = request?.actionDigest ? 1 : 0
  if (offer.lasts === 'once' && kept) return []
  const waiting = await reader.db.request.findMany({
    where: {
      agentId,
      kind: 'call',
      id: { not: request?.id },
      sessionId: sessionId ?? undefined,
      ...openAt(reader.now),
    },
    include: WITH_AGENT,
    orderBy: { id: 'asc' },
    take: MOST_CHECKED,
  })
  const grant = { ...offer, actionDigest: null, actionAdmitted: false, signatures: 1 }
  const states = new Map<string | null, AgentState>()
  const covered: Covered[] = []
  for (const row of waiting) {
    const body = bodyOf(row)
    const { action } = body
    if (!action || covered.length + kept >= (offer.maxUses ?? Infinity)) continue
    const name = row.sessionName
    const state = states.get(name) ?? (await loadAgentState(reader, agentId, name ?? undefined))
    states.set(name, state)
    const situation = situationOf(state, callOf(body, action, findingsOf(row)))
    // Other grants for once are kept for the calls that they were given for.
    const others = situation.grants.filter(({ id, lasts }) => id !== grant.id && lasts !== 'once')
    const verdict = decide({ ...situation, grants: [...others, grant], unreviewedSteps: 0 })
    if (verdict.grantIds.includes(grant.id)) covered.push({ row, action, verdict })
  }
  return covered
}

/** Takes what a new grant covers out of the inbox. Each call is still judged, and takes its use, when its runner asks again. */
export async function closeCovered(tx: AgentTx, grantId: string, request: RequestRow | null): Promise<void> {
  const grant = await tx.db.grant.findUniqueOrThrow({ where: { id: grantId } })
  const offer = { ...grant, remotes: remotesOfGrant(grant), request }
  for (const { row, action, verdict } of await findCovered(tx, offer)) await closeOvertaken(tx, row, action, verdict)
}
