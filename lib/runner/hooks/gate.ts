import { resolve } from 'node:path'
import { decide } from '../../client/gate.ts'
import { explainCall, reportOutcome } from '../../client/routes.ts'
import type { JsonObject } from '../../contract/common.ts'
import type { Decision, GateCall } from '../../contract/gate.ts'
import { stringifyJson } from '../../contract/json.ts'
import { LEAVE_SCOPE } from '../../core/scopes/scopes.ts'
import { storable } from '../../core/wording/clip.ts'
import { textOf } from '../agents/payload.ts'
import { followLinks, spellFromRealFolder } from '../facts/links.ts'
import { lookUp } from '../facts/look-up.ts'
import { PUSHES_CHANGED, pushesHaveChanged, withPushes } from '../facts/push.ts'
import { realPath } from '../facts/real-path.ts'
import { gate, type Runnable } from '../gate.ts'
import { protect, worktreeFor } from '../undo/protect.ts'
import { excerpted } from './excerpt.ts'
import { type Placed, place } from './place.ts'
import { reportProgress } from './progress.ts'
import { saveTicket } from './tickets.ts'
import type { CallReply, Hook, MappedCall, ToolUse } from './types.ts'
import { beginWait, endWait } from './waits.ts'

const MAX_CONTEXT = 20_000

const sentences = (...parts: (string | null | false)[]): string => parts.filter(Boolean).join(' ')
const commentOf = ({ comment }: Decision): string | null => comment && `The person's comment: ${comment}`
const orNone = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined)

/** The real folder in which a call runs. */
export function folderOf({ cwd, isRemote }: ToolUse, { folder = '.' }: MappedCall): string {
  return isRemote ? resolve(cwd, folder) : realPath(resolve(cwd, folder))
}

export function toCall(
  { root, worktrees, runner }: Pick<Hook, 'root' | 'worktrees' | 'runner'>,
  use: ToolUse,
  mapped: MappedCall,
): GateCall {
  const { tool, args, folder, scopes = [], paths = [], risk } = mapped
  const given = resolve(use.cwd, folder ?? '.')
  const cwd = folderOf(use, mapped)
  const linked = use.isRemote ? { scopes: [], paths: [] } : followLinks(tool, args, given, root)
  const realArgs = cwd === given ? args : spellFromRealFolder(tool, args, given)
  const runnerFolder = runner.folderVariable && process.env[runner.folderVariable]
  const facts = {
    worktrees: worktrees.length > 1 ? worktrees : undefined,
    runner_folder: runnerFolder ? realPath(resolve(runnerFolder)) : undefined,
    ...(use.isRemote ? { names_only: mapped.shows === 'names' } : lookUp(tool, realArgs, cwd, mapped.shows)),
  }
  const description = textOf(use.input.description ?? use.input.instruction)
  return {
    call_id: use.id ?? `${use.name.slice(0, 100)}-${Date.now()}-${Math.random().toString(36).slice(2)}`,
    session: use.session,
    tool,
    runner_tool: tool === use.name ? undefined : use.name,
    args: realArgs,
    cwd,
    facts,
    required_authority: orNone([...scopes, ...linked.scopes]),
    risk_level: risk,
    linked_paths: orNone([...paths, ...linked.paths]),
    context: description && args !== use.input ? storable(description, MAX_CONTEXT) : undefined,
    join: true,
  }
}

/** The call as the gate takes it, with where it will run. */
function placedCall(hook: Hook, use: ToolUse, mapped: MappedCall): { call: GateCall; placed: Placed } {
  const call = toCall(hook, use, mapped)
  const placed = place(hook, use, mapped, folderOf(use, mapped))
  if (placed.where === 'open') return { call, placed }
  const scopes = [...(call.required_authority ?? []), ...(placed.where === 'leaving' ? [LEAVE_SCOPE] : [])]
  const facts = { ...call.facts, ...placed.facts }
  return { call: { ...call, required_authority: orNone([...new Set(scopes)]), facts }, placed }
}

function refusal(decision: Decision): CallReply {
  if (decision.decision === 'deny')
    return { type: 'deny', reason: sentences('Beckon:', decision.reason, decision.guidance, commentOf(decision)) }
  const reason = sentences(
    `Beckon: this call did not run, because its request is still pending (${decision.request_url}).`,
    decision.reason,
    'Do other work, then retry exactly the same call: the retry joins that request.',
    'Do not reach the same effect by another route.',
  )
  return { type: 'deny', reason }
}

/** Whether somebody's consent allowed the call, as opposed to its being too small to ask about. */
const isConsented = ({ scopes, grant_ids, level }: Decision): boolean =>
  scopes.length > 0 && (grant_ids.length > 0 || level === 'summary' || level === 'auto')

/** What the gate would refuse outright. Nothing runs, so nobody is asked and no grant is spent. */
export async function reviewCall(hook: Hook, use: ToolUse): Promise<CallReply> {
  const { call_id: _, ...call } = placedCall(hook, use, excerpted(hook.runner.map(use))).call
  const decision = await hook.api().call(explainCall, { body: call })
  return decision.decision === 'deny' ? refusal(decision) : { type: 'pass' }
}

/** Puts one call to the gate, and waits for the person if it has to. */
export async function gateCall(hook: Hook, use: ToolUse): Promise<CallReply> {
  const { runner } = hook
  const api = hook.api()
  const mapped = excerpted(runner.map(use))
  const first = placedCall(hook, use, mapped)
  let { placed } = first
  const call = { ...first.call, root: realPath(hook.root ?? use.cwd) }
  function edited(args: JsonObject): Runnable<ToolUse> | null {
    const input = mapped.restore(args)
    const changed = input && { ...use, input }
    if (!changed) return null
    const next = placedCall(hook, changed, runner.map(changed))
    placed = next.placed
    // The gate judged the edit by where the original would have run.
    return stringifyJson(placed.facts) === stringifyJson(first.placed.facts)
      ? { input: changed, call: next.call }
      : null
  }
  const worktree = use.isRemote ? null : worktreeFor(use.cwd, hook.project, hook.root)
  const { call: asked, keep } = await protect(use.isRemote ? call : withPushes(call), worktree)
  function onPending({ request_id }: Decision): void {
    if (request_id) beginWait(hook, use.session, request_id)
    reportProgress(hook, use.session).catch(() => undefined)
  }
  const gated = await gate((body) => decide(api, body, { onPending }), { input: use, call: asked }, edited)
  endWait()
  const { decision } = gated
  if (decision.decision === 'deny' || decision.decision === 'pending') return refusal(decision)
  if (gated.problem === 'not_allowed') throw new Error(`${api.connection.url} gave no decision. Check the address.`)
  if (gated.problem) {
    await api.report(reportOutcome, { body: { call_id: call.call_id, ok: false, interrupted: true } })
    const reason = sentences(
      `Beckon: the person edited this call in a way that cannot be handed to ${use.name}, so nothing ran.`,
      'The original is not approved. Make the edited call yourself, and it will be checked afresh.',
      commentOf(decision),
      mapped.isExcerpt
        ? 'They saw only a part of the text, so their edit is not passed on. Ask them what to change.'
        : `The edit: ${stringifyJson(decision.args)}`,
    )
    return { type: 'deny', reason }
  }
  if (decision.request_id && pushesHaveChanged(asked)) {
    await api.report(reportOutcome, { body: { call_id: call.call_id, ok: false, interrupted: true } })
    return { type: 'deny', reason: `Beckon: this call did not run. ${PUSHES_CHANGED} Make the same call again.` }
  }
  await keep(decision)
  const final = gated.input
  const edit = `Beckon: the person edited this call, and the edited call replaces the original. Do not retry the original.`
  const input = mapped.isExcerpt
    ? `its text is unchanged, and its path is ${decision.args.path}`
    : stringifyJson(final.input)
  const note =
    sentences(
      use.advice ?? null,
      decision.edited && edit,
      commentOf(decision),
      decision.edited && `The edited input: ${input}`,
    ) || undefined
  const sent = await placed.send(decision.scopes)
  const leaves = placed.where === 'leaving'
  const isSpared = !placed.keepsPrompt && (runner.spares?.(use, mapped) ?? false)
  const consented = isSpared || decision.edited || isConsented(decision) || leaves || sent !== undefined
  if (runner.keepsTickets || leaves || sent) {
    const allowed = runner.map({ ...final, input: sent ?? final.input })
    const ticket = {
      callId: call.call_id,
      consented: consented && !placed.keepsPrompt,
      note,
      where: placed.where,
      command: sent && textOf(final.input.command),
      folder: folderOf(final, allowed),
    }
    saveTicket(use.session, allowed, ticket)
  }
  return { type: consented ? 'allow' : 'pass', input: sent ?? (decision.edited ? final.input : undefined), note }
}
