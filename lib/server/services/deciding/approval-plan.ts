import { z } from 'zod'
import type { JsonObject } from '../../../contract/common.ts'
import { BeckonError, invalid, invalidField } from '../../../contract/errors.ts'
import type { GrantTerms, Remotes } from '../../../contract/grants.ts'
import type { Output } from '../../../contract/operation.ts'
import type { previewApproval as operation } from '../../../contract/request-operations.ts'
import type { Action, Approve } from '../../../contract/requests.ts'
import type { Matter } from '../../../core/decisions/approvers.ts'
import { longestGrant, withinCap } from '../../../core/decisions/caps.ts'
import { lastingGrantLacks } from '../../../core/decisions/decide.ts'
import { grantsHighRisk } from '../../../core/decisions/grant-exceptions.ts'
import { type Limits, needsTwoPeople, ONCE_SECONDS, resolveTerms } from '../../../core/decisions/grant-terms.ts'
import { digest } from '../../../core/proof/digest.ts'
import { remotesOf } from '../../../core/scopes/pushes.ts'
import { authorityCovers } from '../../../core/scopes/scopes.ts'
import type { Context } from '../../context.ts'
import type { PersonActor } from '../actor.ts'
import { type Ask, classifyAsk } from '../asking/consent.ts'
import { loadColleagues, requireApprover } from '../colleagues.ts'
import { type AgentState, loadAgentState, type Reader } from '../records/agent-state.ts'
import { approvalsOf, bodyOf, findingsOf, findRequest, type RequestRow } from '../records/request.ts'
import { isLive, levelOf, rootOf } from '../records/session.ts'
import { capRulesOf } from '../records/team-policy.ts'
import { presentToolRule } from '../records/tool-rule.ts'
import { requireFit } from '../requests/check.ts'
import { requireUnmasked } from '../requests/masked.ts'
import { findCovered } from './covered.ts'
import { isAboutLevel, requireAuthorityRequest } from './decide.ts'

/** What approving would mean, checked in full but not yet done. */
export interface ApprovalPlan {
  state: AgentState
  /** The action as it would be approved. */
  action: Action | undefined
  edited: boolean
  ask: Ask
  limits: Limits
  /** The addresses that the grant is bound to. */
  remotes: Remotes | undefined
  /** What the approver's authority has to cover. */
  matter: Matter
  /** As it was asked, as edited, or in what it would grant. */
  highRisk: boolean
}

const NEEDED = 'This tool needs it. Fill it in, or deny the request.'
const filled = z.string(NEEDED).regex(/[^\s\p{C}]/u, NEEDED)
const onPath = z.object({ path: filled })

/** What no edit may take from a built-in tool. */
const BUILT_IN_ARGS = new Map<string, z.ZodType>([
  ['shell', z.object({ command: filled })],
  ['read_file', onPath],
  ['write_file', onPath],
  ['delete_file', onPath],
  ['edit_files', z.object({ changes: z.array(onPath.extend({ diff: z.string(NEEDED) }), NEEDED).min(1, NEEDED) })],
  ['fetch', z.object({ url: filled })],
])

/** Refuses edited arguments that the request cannot take. */
export async function checkEdit(row: RequestRow, args: JsonObject | undefined): Promise<void> {
  if (args === undefined) return
  const { action } = bodyOf(row)
  if (!action) throw invalidField('args', 'This request has no action whose arguments could be edited.')
  if (digest(args) === digest(action.args)) return
  if (row.kind === 'confirmation')
    throw invalidField('args', 'A confirmation is bound to its action. Deny it with a note instead.')
  requireUnmasked(args, action.args)
  const problems = action.server ? undefined : BUILT_IN_ARGS.get(action.tool)?.safeParse(args).error
  if (problems) throw invalid(problems.issues, 'args')
  if (action.input_schema !== undefined) await requireFit(row, action.input_schema, args, 'args')
}

export async function planApproval(
  reader: Reader,
  actor: PersonActor,
  row: RequestRow,
  input: Pick<Approve, 'grant' | 'args'>,
): Promise<ApprovalPlan> {
  const body = bodyOf(row)
  const state = await loadAgentState(reader, row.agentId, row.sessionName ?? undefined)
  const { session, agent } = state
  if (row.sessionName !== null && !(session?.id === row.sessionId && isLive(session, reader.now)))
    throw new BeckonError('conflict', 'The session that asked has ended, so there is nothing left to approve.')

  // A second approver who edits nothing approves what the first one did.
  const args = input.args ?? approvalsOf(row).at(-1)?.args ?? body.action?.args
  const action = body.action && args && { ...body.action, args }
  const edited = digest(args) !== digest(body.action?.args)
  const ask = classifyAsk(state, body, action, findingsOf(row))
  const onceOnly = ask.onceOnly ?? (row.kind === 'confirmation' ? 'A confirmation covers one exact action.' : null)
  const terms: GrantTerms = input.grant ?? (onceOnly ? undefined : body.grant) ?? { lasts: 'once' }
  const occasion = {
    scopes: ask.scopes,
    hasAction: action !== undefined,
    hasSession: row.sessionName !== null,
    onceOnly,
  }
  const asked = resolveTerms(terms, { ...occasion, cwd: action?.cwd ?? rootOf(session) }, 'grant')
  const root = asked.lasts === 'standing' ? null : rootOf(session)
  const granting = { scopes: asked.scopes, root, needs: ask.situation?.call.needs }
  const longest = longestGrant(capRulesOf(agent.team), granting, actor.role === 'admin')
  const limits = withinCap(asked, input.grant?.ttl_seconds, longest, 'grant')
  if (row.kind === 'confirmation') limits.ttlSeconds = Math.min(limits.ttlSeconds, ONCE_SECONDS)

  const wider = limits.scopes.filter((scope) => !authorityCovers(ask.scopes, scope))
  if (wider.length > 0 && (ask.twoPerson || needsTwoPeople(wider, agent.team.twoPersonScopes)))
    throw invalidField(
      'grant.scopes',
      'Where two people must approve, one cannot widen the scopes. Keep to those asked for.',
    )
  const scopes = [...new Set([...row.scopes, ...ask.scopes, ...limits.scopes])]
  const remotes = remotesOf(limits.scopes, ask.situation?.call.pushes)
  // An action's own scopes have been rated with it, and a grant for once admits nothing else.
  const lasting = limits.lasts === 'once' && action ? wider : limits.scopes
  const highRisk =
    row.risk === 'high' || ask.risk === 'high' || grantsHighRisk(lasting, agent.team.toolRules.map(presentToolRule))
  return { state, action, edited, ask, limits, remotes, highRisk, matter: { scopes, ownerId: agent.ownerId } }
}

/** A grant need not name what the level or another grant already allows. */
function coversRequest({ ask: { scopes, situation }, limits }: ApprovalPlan): boolean {
  const lacking = situation ? lastingGrantLacks(situation).map(({ scope }) => scope) : []
  return (lacking.length > 0 ? lacking : scopes).every((scope) => authorityCovers(limits.scopes, scope))
}

/** Checks an approval as `approveRequest` would, and says what it would come to. Nothing is written. */
export async function previewApproval(
  ctx: Context,
  actor: PersonActor,
  id: string,
  input: Pick<Approve, 'grant' | 'args'>,
): Promise<Output<typeof operation>> {
  const row = await findRequest(ctx.sql, actor, id)
  requireAuthorityRequest(row)
  await checkEdit(row, input.args)
  if (isAboutLevel(row))
    return { scopes: [], risk_level: 'none', granted_scopes: [], covers_request: true, releases: 0 }
  const reader = { ctx, db: ctx.db, sql: ctx.sql, now: ctx.now() }
  const plan = await planApproval(reader, actor, row, input)
  requireApprover(actor, await loadColleagues(ctx.sql), plan.matter, reader.now)
  const sessionId = plan.limits.lasts === 'standing' ? null : row.sessionId
  return {
    scopes: plan.ask.scopes,
    risk_level: plan.ask.risk,
    found: { pushes: plan.ask.situation?.call.pushes, leaving: plan.ask.situation?.call.leaving },
    granted_scopes: plan.limits.scopes,
    covers_request: coversRequest(plan),
    suspended: levelOf(plan.state.agent, plan.state.session) === 'manual',
    releases: (
      await findCovered(reader, {
        ...plan.limits,
        remotes: plan.remotes,
        id: '',
        agentId: row.agentId,
        sessionId,
        request: row,
      })
    ).length,
  }
}
