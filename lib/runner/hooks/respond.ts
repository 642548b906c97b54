import type { AgentContext } from '../../contract/context.ts'
import { isJsonObject } from '../../contract/json.ts'
import { storable } from '../../core/wording/clip.ts'
import { askQuestions } from '../agents/claude-code/questions.ts'
import { realPath } from '../facts/real-path.ts'
import { report, send } from './api.ts'
import { folderOf, gateCall, reviewCall } from './gate.ts'
import type { Hook } from './settings.ts'
import { dropTickets, saveTicket, takeTicket } from './tickets.ts'
import type { Ending, HookEvent, Reply, Runner, ToolUse, Verdict } from './types.ts'

const OWN_TOOLS = ['human_ask', 'human_consent', 'human_wait', 'human_profile', 'human_interact']
const MAX_ERROR = 4000
const SILENT: Reply = { type: 'silent' }

const isOwnTool = ({ ownToolPrefix }: Runner, { name, isForeign }: ToolUse): boolean =>
  ownToolPrefix !== undefined && !isForeign && OWN_TOOLS.some((tool) => name === ownToolPrefix + tool)

const isBookkeeping = (runner: Runner, use: ToolUse): boolean =>
  runner.bookkeeping.test(use.name) && runner.map(use).risk === undefined

/** Puts a request in the session, and folder, of the calls that it is about, so that its grant covers them. */
function inSession({ name, input, session, cwd }: ToolUse): Verdict {
  if (name.endsWith('human_wait')) return { type: 'allow' }
  const action = isJsonObject(input.action) ? { action: { cwd: realPath(cwd), ...input.action } } : {}
  return { type: 'allow', input: { ...input, ...action, session } }
}

async function onCall(hook: Hook, use: ToolUse, again: boolean): Promise<Verdict> {
  const { runner } = hook
  if (isOwnTool(runner, use)) return again ? { type: 'pass' } : inSession(use)
  if (use.name === runner.questionTool) return askQuestions(hook, use)
  if (use.name === runner.skillTool) return (await import('../agents/claude-code/skill.ts')).startSkill(hook, use)
  if (isBookkeeping(runner, use)) return { type: 'pass' }
  const mapped = runner.map(use)
  // Taken either way: the ticket of an earlier call must not speak for this one.
  const ticket = runner.keepsTickets && takeTicket(use.session, mapped)
  if (!again || !ticket || ticket.folder === undefined) return gateCall(hook, use)
  if (use.parent && (use.parent !== ticket.callId || ticket.folder !== folderOf(use, mapped)))
    return gateCall(hook, use)
  saveTicket(use.session, mapped, { ...ticket, folder: undefined })
  return { type: 'pass' }
}

function onPrompt({ runner }: Hook, use: ToolUse): Reply {
  if (isOwnTool(runner, use)) return { type: 'allow' }
  const mapped = runner.map(use)
  const ticket = takeTicket(use.session, mapped)
  if (ticket) saveTicket(use.session, mapped, { ...ticket, consented: false })
  return ticket?.consented ? { type: 'allow' } : SILENT
}

async function onOutcome(hook: Hook, use: ToolUse, ending: Ending): Promise<Reply> {
  const { runner } = hook
  if (use.name === runner.questionTool || isBookkeeping(runner, use)) return SILENT
  const ticket = runner.keepsTickets ? takeTicket(use.session, runner.map(use)) : null
  // A step of a call, and a tool that only looks like Beckon's own, were gated at an event with another id.
  const call_id = use.parent || isOwnTool(runner, use) ? ticket?.callId : (use.id ?? ticket?.callId)
  const error = ending.error && storable(ending.error, MAX_ERROR)
  if (call_id) await report(hook.server(), '/outcomes', { call_id, ...ending, error })
  return ticket?.note && runner.notesFollow ? { type: 'context', text: ticket.note } : SILENT
}

export async function respond(hook: Hook, event: HookEvent): Promise<Reply> {
  switch (event.type) {
    case 'start': {
      const path = `/context?session=${encodeURIComponent(event.session)}`
      return { type: 'context', text: (await send<AgentContext>(hook.server(), path)).prompt }
    }
    case 'call':
      return onCall(hook, event.use, event.again ?? false)
    case 'review':
      return isOwnTool(hook.runner, event.use) || isBookkeeping(hook.runner, event.use)
        ? SILENT
        : reviewCall(hook, event.use)
    case 'none':
      return SILENT
    case 'prompt':
      return onPrompt(hook, event.use)
    case 'outcome':
      return onOutcome(hook, event.use, event.ending)
    case 'end':
      await report(hook.server(), '/sessions/end', { session: event.session })
      dropTickets(event.session)
      return SILENT
  }
}
