import { withStorableError } from '../../client/gate.ts'
import { endSession, readContext, reportOutcome } from '../../client/routes.ts'
import { isJsonObject } from '../../contract/json.ts'
import { findPushed } from '../facts/push.ts'
import { realPath } from '../facts/real-path.ts'
import { ABOUT_THE_SANDBOX, adviceOn } from '../sandbox/advice.ts'
import { folderOf, gateCall, reviewCall } from './gate.ts'
import { ABOUT_MESSAGES } from './messages.ts'
import { reportProgress } from './progress.ts'
import { clearPrompts, pointToTerminal, relayPrompt } from './prompts.ts'
import { dropTickets, saveTicket, takeTicket } from './tickets.ts'
import { endTurn, noteSaid, runErrand, startTurn } from './turns.ts'
import type { CallOutcome, CallReply, Hook, HookEvent, HookReply, LastAct, Runner, ToolUse } from './types.ts'
import { withdrawIfCancelled } from './waits.ts'

export const OWN_TOOLS = ['human_ask', 'human_consent', 'human_wait', 'human_profile', 'human_interact']
const SILENT: HookReply = { type: 'silent' }

const isOwnTool = ({ ownToolPrefix }: Runner, { name, isForeign }: ToolUse): boolean =>
  ownToolPrefix !== undefined && !isForeign && OWN_TOOLS.some((tool) => name === ownToolPrefix + tool)

const isBookkeeping = (runner: Runner, use: ToolUse): boolean =>
  runner.bookkeeping.test(use.name) && runner.map(use).risk === undefined

export const reachesGate = (runner: Runner, use: ToolUse): boolean =>
  !isOwnTool(runner, use) && !runner.served?.has(use.name) && !isBookkeeping(runner, use)

/** Puts a request in the session, and folder, of the calls that it is about, so that its grant covers them. */
function inSession({ name, input, session, cwd }: ToolUse): CallReply {
  if (name.endsWith('human_wait')) return { type: 'allow' }
  const action = isJsonObject(input.action) ? { action: { cwd: realPath(cwd), ...input.action } } : {}
  return { type: 'allow', input: { ...input, ...action, session } }
}

async function onCall(hook: Hook, use: ToolUse, again: boolean): Promise<CallReply> {
  const { runner } = hook
  if (isOwnTool(runner, use)) return again ? { type: 'pass' } : inSession(use)
  const serve = runner.served?.get(use.name)
  if (serve) return serve(hook, use)
  if (isBookkeeping(runner, use)) return { type: 'pass' }
  const mapped = runner.map(use)
  // Taken either way: an earlier call's ticket must not be left for this call's later events.
  const ticket = runner.keepsTickets && takeTicket(use.session, mapped)
  if (!again || !ticket || ticket.folder === undefined) return gateCall(hook, use)
  if (use.parent && (use.parent !== ticket.callId || ticket.folder !== folderOf(use, mapped)))
    return gateCall(hook, use)
  saveTicket(use.session, mapped, { ...ticket, folder: undefined })
  return { type: 'pass' }
}

async function onPrompt(
  hook: Hook,
  { use, unforeseen, isOwnRule }: HookEvent & { type: 'prompt' },
): Promise<HookReply> {
  const { runner } = hook
  if (isOwnTool(runner, use)) return { type: 'allow' }
  const mapped = runner.map(use)
  const ticket = takeTicket(use.session, mapped)
  if (ticket)
    saveTicket(use.session, mapped, {
      ...ticket,
      consented: false,
      where: ticket.where === 'inside' ? 'inside' : undefined,
    })
  if (unforeseen && ticket?.where !== 'leaving') return gateCall(hook, unforeseen)
  if (ticket?.consented && !isOwnRule) return { type: 'allow' }
  return runner.isAttended?.() === false ? SILENT : relayPrompt(hook, use, ticket?.command)
}

async function onOutcome(hook: Hook, use: ToolUse, outcome: CallOutcome, output: unknown): Promise<HookReply> {
  const { runner } = hook
  await clearPrompts(hook, use)
  if (runner.served?.has(use.name) || isBookkeeping(runner, use)) return SILENT
  const mapped = runner.map(use)
  const ticket =
    runner.keepsTickets || mapped.tool === 'shell'
      ? takeTicket(use.session, mapped, runner.keepsTickets ? undefined : use.id)
      : null
  // A step of a call, and a tool that only looks like Beckon's own, were gated at an event with another id.
  const call_id = use.parent || isOwnTool(runner, use) ? ticket?.callId : (use.id ?? ticket?.callId)
  const ran = ticket?.command ? { ...mapped, args: { command: ticket.command } } : mapped
  const pushed = use.isRemote ? undefined : findPushed({ ...ran, cwd: folderOf(use, mapped) })
  if (call_id) await hook.api().report(reportOutcome, { body: withStorableError({ call_id, ...outcome, pushed }) })
  if (runner.reportsInBackground && outcome.ok && mapped.tool !== 'read_file' && runner.isAttended?.())
    await reportProgress(hook, use.session)
  const advice = ticket?.where === 'inside' && adviceOn(JSON.stringify([output, outcome.error]))
  const text = [runner.notesFollow && ticket?.note, advice].filter(Boolean).join('\n')
  return text ? { type: 'context', text } : SILENT
}

export async function respond(hook: Hook, event: HookEvent): Promise<HookReply | LastAct> {
  switch (event.type) {
    case 'start': {
      const { prompt } = await hook.api().call(readContext, { query: { session: event.session } })
      return { type: 'context', text: hook.project ? [prompt, ABOUT_THE_SANDBOX, ABOUT_MESSAGES].join('\n\n') : prompt }
    }
    case 'turn':
      return startTurn(hook, event)
    case 'finish':
      return endTurn(hook, event)
    case 'errand':
      return runErrand(hook, event.errand)
    case 'said':
      noteSaid(event.session, event.text)
      return SILENT
    case 'stuck':
      await pointToTerminal(hook, event.session, event.text)
      return SILENT
    case 'call':
      withdrawIfCancelled(hook, event.use)
      return onCall(hook, event.use, event.again ?? false)
    case 'review':
      return isOwnTool(hook.runner, event.use) || isBookkeeping(hook.runner, event.use)
        ? SILENT
        : reviewCall(hook, event.use)
    case 'none':
      return SILENT
    case 'prompt':
      return onPrompt(hook, event)
    case 'outcome':
      return onOutcome(hook, event.use, event.outcome, event.output)
    case 'end':
      await hook.api().report(endSession, { body: { session: event.session } })
      dropTickets(event.session)
      return SILENT
  }
}
