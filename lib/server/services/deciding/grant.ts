import { isDeepStrictEqual } from 'node:util'
import { invalidField } from '../../../contract/errors.ts'
import type { Grant, NewGrant, Remotes } from '../../../contract/grants.ts'
import { longestGrant, withinCap } from '../../../core/decisions/caps.ts'
import { grantsHighRisk } from '../../../core/decisions/grant-exceptions.ts'
import { type Limits, resolveTerms } from '../../../core/decisions/grant-terms.ts'
import { authorityCovers } from '../../../core/scopes/scopes.ts'
import type { Context } from '../../context.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { loadColleagues, requireApprover } from '../colleagues.ts'
import { issueGrant } from '../grants/issue.ts'
import { getGrant } from '../grants/list.ts'
import { activeAt, remotesOfGrant, signersOf } from '../records/grant.ts'
import { rootOf } from '../records/session.ts'
import { capRulesOf } from '../records/team-policy.ts'
import { presentToolRule } from '../records/tool-rule.ts'
import { openSession } from '../sessions/open.ts'
import { type AgentTx, withAgentLock } from '../transaction.ts'
import { closeCovered } from './covered.ts'

const JOIN_MS = 60_000

/** The grant in force that the same person gave on the same terms just now. */
async function findTwin(
  tx: AgentTx,
  actor: PersonActor,
  holder: { agentId: string; sessionId: string | null },
  { lasts, scopes, maxUses, ttlSeconds }: Limits,
  remotes: Remotes | undefined,
): Promise<{ id: string } | undefined> {
  const recent = await tx.db.grant.findMany({
    where: {
      ...holder,
      ...activeAt(tx.db, tx.now),
      lasts,
      maxUses,
      scopes: { equals: scopes },
      requestId: null,
      createdAt: { gt: new Date(tx.now.getTime() - JOIN_MS) },
    },
  })
  return recent.find((grant) => {
    const [signer] = signersOf(grant)
    const lasting = grant.expiresAt.getTime() - grant.createdAt.getTime()
    // A stand-in's grant is cut short at the end of their turn.
    return (
      signer?.person.id === actor.id &&
      isDeepStrictEqual(remotesOfGrant(grant), remotes) &&
      (lasting === ttlSeconds * 1000 || (signer.on_behalf_of && lasting < ttlSeconds * 1000))
    )
  })
}

/** Approval in advance. */
export async function createGrant(ctx: Context, actor: PersonActor, input: NewGrant, join: boolean): Promise<Grant> {
  requireMember(actor)
  const { id } = await withAgentLock(ctx, input.agent_id, async (tx) => {
    const agent = await tx.db.agent.findUniqueOrThrow({
      where: { id: input.agent_id },
      include: { team: { include: { toolRules: true } } },
    })
    const session = input.session === undefined ? null : await openSession(tx, actor, { agent, name: input.session })
    if (input.lasts === 'session' && !session)
      throw invalidField('session', 'Name the session that it should last for.')
    const asked = resolveTerms(input, {
      scopes: [],
      hasAction: false,
      hasSession: true,
      onceOnly: null,
      cwd: rootOf(session),
    })
    const granting = { scopes: asked.scopes, root: rootOf(session) }
    const longest = longestGrant(capRulesOf(agent.team), granting, actor.role === 'admin')
    const limits = withinCap(asked, input.ttl_seconds, longest)
    const matter = { scopes: limits.scopes, ownerId: agent.ownerId }
    const [approver] = requireApprover(actor, await loadColleagues(tx.sql), matter, tx.now)
    const guarded = limits.scopes.find((scope) => authorityCovers(agent.team.twoPersonScopes, scope))
    if (guarded)
      throw invalidField('scopes', `Two people must approve each use of ${guarded}; it cannot be granted in advance.`)
    const holder = { agentId: agent.id, sessionId: session?.id ?? null }
    const twin = join && (await findTwin(tx, actor, holder, limits, input.remotes))
    if (twin) return twin
    const shown = { agent: agent.name, ...input, scopes: limits.scopes }
    const highRisk = grantsHighRisk(limits.scopes, agent.team.toolRules.map(presentToolRule))
    const consent = { agent, session, requestId: null, actionDigest: null, approvers: [approver], highRisk, shown }
    const { grant } = await issueGrant(tx, actor, { ...consent, remotes: input.remotes }, limits)
    await closeCovered(tx, grant.id, null)
    return grant
  })
  return getGrant(ctx, actor, id)
}
