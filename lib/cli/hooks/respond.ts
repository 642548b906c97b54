import type { AgentContext } from '../../contract/context.ts'
import { storable } from '../../rules/clip.ts'
import { report, send } from './api.ts'
import { gateCall } from './gate.ts'
import { isObject } from './payload.ts'
import { askQuestions } from './questions.ts'
import { realPath } from './real-path.ts'
import type { Hook } from './settings.ts'
import { dropTickets, takeTicket } from './tickets.ts'
import type { Ending, HookEvent, Reply, Runner, ToolUse, Verdict } from './types.ts'

const OWN_TOOLS = ['human_ask', 'human_consent', 'human_wait', 'human_profile', 'human_interact']
const MAX_ERROR = 4000
const SILENT: Reply = { type: 'silent' }

const isOwnTool = ({ ownToolPrefix }: Runner, { name }: ToolUse): boolean =>
  OWN_TOOLS.some((tool) => name === ownToolPrefix + tool)

/** Puts a request in the session, and folder, of the calls that it is about, so that its grant covers them. */
function inSession({ name, input, session, cwd }: ToolUse): Verdict {
  if (name.endsWith('human_wait')) return { type: 'allow' }
  const action = isObject(input.action) ? { action: { cwd: realPath(cwd), ...input.action } } : {}
  return { type: 'allow', input: { ...input, ...action, session } }
}

async function onCall(hook: Hook, use: ToolUse, again: boolean): Promise<Verdict> {
  const { runner } = hook
  if (isOwnTool(runner, use)) return inSession(use)
  if (use.name === runner.questionTool) return askQuestions(hook, use)
  if (use.name === runner.skillTool) return (await import('./skill.ts')).startSkill(hook, use)
  if (runner.bookkeeping.test(use.name)) return { type: 'pass' }
  // Taken either way: the ticket of an earlier call must not speak for this one.
  const ticket = runner.keepsTickets && takeTicket(use.session, runner.map(use))
  if (again && ticket) return { type: 'pass' }
  return gateCall(hook, use)
}

function onPrompt({ runner }: Hook, use: ToolUse): Reply {
  const consented = isOwnTool(runner, use) || takeTicket(use.session, runner.map(use))?.consented
  return consented ? { type: 'allow' } : SILENT
}

async function onOutcome(hook: Hook, use: ToolUse, ending: Ending): Promise<Reply> {
  const { runner } = hook
  if (isOwnTool(runner, use) || use.name === runner.questionTool || runner.bookkeeping.test(use.name)) return SILENT
  const ticket = runner.keepsTickets ? takeTicket(use.session, runner.map(use)) : null
  const call_id = use.id ?? ticket?.callId
  const error = ending.error && storable(ending.error, MAX_ERROR)
  if (call_id) await report(hook.server(), '/outcomes', { call_id, ...ending, error })
  // A runner that gives no id has no place for a note before the call either.
  return ticket?.note && !use.id ? { type: 'context', text: ticket.note } : SILENT
}

export async function respond(hook: Hook, event: HookEvent): Promise<Reply> {
  switch (event.type) {
    case 'start': {
      const path = `/context?session=${encodeURIComponent(event.session)}`
      return { type: 'context', text: (await send<AgentContext>(hook.server(), path)).prompt }
    }
    case 'call':
      return onCall(hook, event.use, event.again ?? false)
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
