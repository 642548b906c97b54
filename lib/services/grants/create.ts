import { invalidField } from '../../contract/errors.ts'
import type { Grant, NewGrant } from '../../contract/grants.ts'
import type { Context } from '../../platform/context.ts'
import { resolveTerms } from '../../rules/grant-terms.ts'
import { authorityCovers } from '../../rules/scopes.ts'
import { type PersonActor, requireMember } from '../actor.ts'
import { loadColleagues, requireMandates } from '../colleagues.ts'
import { openSession } from '../sessions/open.ts'
import { rootOf } from '../sessions/state.ts'
import { transactOn } from '../transaction.ts'
import { issueGrant } from './issue.ts'

/** Approval in advance. */
export async function createGrant(ctx: Context, actor: PersonActor, input: NewGrant): Promise<Grant> {
  requireMember(actor)
  return transactOn(ctx, input.agent_id, async (tx) => {
    const agent = await tx.db.agent.findUniqueOrThrow({ where: { id: input.agent_id }, include: { team: true } })
    const session = input.session === undefined ? null : await openSession(tx, actor, { agent, name: input.session })
    if (input.lasts === 'session' && !session)
      throw invalidField('session', 'Name the session that it should last for.')
    const limits = resolveTerms(input, {
      scopes: [],
      hasAction: false,
      hasSession: true,
      onceOnly: null,
      cwd: rootOf(session),
    })
    const matter = { scopes: limits.scopes, ownerId: agent.ownerId }
    const [mandate] = requireMandates(actor, await loadColleagues(tx.sql), matter, tx.now)
    const guarded = limits.scopes.find((scope) => authorityCovers(agent.team.twoPersonScopes, scope))
    if (guarded)
      throw invalidField('scopes', `Two people must approve each use of ${guarded}; it cannot be granted in advance.`)
    const shown = { agent: agent.name, ...input, scopes: limits.scopes }
    const consent = { agent, session, requestId: null, actionDigest: null, mandates: [mandate], shown }
    return (await issueGrant(tx, actor, consent, limits)).grant
  })
}
