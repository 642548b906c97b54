import { reportSession } from '../../client/routes.ts'
import { storable } from '../../core/wording/clip.ts'
import { realPath } from '../facts/real-path.ts'
import { branchOf } from '../facts/session-changes.ts'
import { startedAt } from './api.ts'
import { inWords, isHandedOver, type Listening, persist, putBack, takeMessages } from './messages.ts'
import { Notes } from './notes.ts'
import { beginWork, progressOf } from './progress.ts'
import { findRunnerProcess, isLeftAlone, isRunning, type RunnerProcess, whileTrue } from './runner-process.ts'
import type { Hook, HookReply, LastAct, TurnEnd, TurnStart } from './types.ts'
import { withdrawWaits } from './waits.ts'

/** More than Beckon keeps, so that it can mask a secret which lies across its own cut. */
const MAX_TEXT = 30_000
const SILENT: HookReply = { type: 'silent' }

/** What a hook leaves to a process of its own, which listens on after the hook has returned. */
export interface Errand {
  session: string
  turn: number
  runner: RunnerProcess
  until: number
}

const turnsOf = (session: string): Notes<number> => new Notes(session, 'turn')
const isLatest = (session: string, turn: number): boolean => turnsOf(session).read('latest') === turn

/** Marks the start or end of a turn, at which any earlier hook stops listening. Hooks may overtake each other. */
function markTurn(session: string): number {
  const [notes, turn] = [turnsOf(session), startedAt()]
  if ((notes.read('latest') ?? 0) < turn) notes.write('latest', turn)
  return turn
}

/** For a runner that does not give the last message with the end of its turn. */
export const noteSaid = (session: string, text: string): void => new Notes(session, 'turn').write('said', text)

function lastMessage({ session, message, accumulates }: TurnEnd): string {
  const notes = new Notes<string>(session, 'turn')
  const before = notes.read('said') ?? ''
  if (message === undefined) return before
  if (!accumulates) return message
  noteSaid(session, message)
  return message.startsWith(before) ? message.slice(before.length) : message
}

export async function startTurn(hook: Hook, { session, cwd, prompt }: TurnStart): Promise<HookReply> {
  markTurn(session)
  if (isHandedOver(prompt ?? '')) return SILENT
  turnsOf(session).remove('said')
  const root = realPath(hook.root ?? cwd)
  beginWork(session, root)
  if (prompt) await withdrawWaits(hook, session, ({ kind }) => kind === 'terminal')
  const typed = prompt && storable(prompt, MAX_TEXT)
  const body = { session, state: 'working', prompt: typed, branch: branchOf(root), root } as const
  await hook.api().report(reportSession, { body })
  return SILENT
}

/** How long this hook may itself wait for a message: in the background, or for as long as no key is pressed. */
function listeningOf(hook: Hook, { session, takes }: TurnEnd, turn: number, runner: RunnerProcess | null): Listening {
  const { listensUntil: until, runner: style } = hook
  const isWanted = (): boolean => isLatest(session, turn) && (!runner || isRunning(runner))
  if (until && takes && style.listens === 'in_background' && style.isAttended?.() !== false)
    return { until, isWanted, signal: whileTrue(isWanted, 1000) }
  if (until && takes && style.listens === 'until_a_key' && runner && isLeftAlone(runner))
    return { until, isWanted, signal: whileTrue(() => isWanted() && isLeftAlone(runner), 200) }
  return { until: 0, isWanted }
}

/** Reports the end of a turn, and gives the model its owner's next words. */
export async function endTurn(hook: Hook, end: TurnEnd): Promise<HookReply | LastAct> {
  const { session, cwd, abandons, takes } = end
  const [turn, runner, api] = [markTurn(session), findRunnerProcess(), hook.api()]
  await withdrawWaits(hook, session, ({ kind }) => kind === 'terminal' || Boolean(abandons?.includes(kind)))
  const root = realPath(hook.root ?? cwd)
  const message = storable(lastMessage(end), MAX_TEXT)
  const body = { session, state: 'finished', message, root, ...progressOf(session, root) } as const
  const listening = listeningOf(hook, end, turn, runner)
  if (!listening.isWanted()) return SILENT
  if (listening.signal) await persist(() => api.call(reportSession, { body }), listening).catch(() => undefined)
  else await api.report(reportSession, { body })
  const messages = takes ? await takeMessages(hook.api(), session, listening).catch(mention) : []
  if (messages.length > 0) {
    const wakes = hook.runner.listens === 'in_background' && hook.listensUntil !== undefined
    const text = inWords(messages)
    return wakes ? { type: 'wake', text } : { type: 'continue', text }
  }
  if (runner && hook.listensUntil && hook.runner.queueOf?.(runner))
    return { type: 'errand', errand: { session, turn, runner, until: hook.listensUntil } }
  return SILENT
}

function mention({ message }: Error): [] {
  console.error(`beckon: No message could be fetched. ${message}`)
  return []
}

/** Listens apart from the runner, and hands a message to its queue. */
export async function runErrand(hook: Hook, { session, turn, runner, until }: Errand): Promise<HookReply> {
  const enqueue = hook.runner.queueOf?.(runner)
  if (!enqueue) return SILENT
  const isWanted = (): boolean => isLatest(session, turn) && isRunning(runner)
  const messages = await takeMessages(hook.api(), session, { until, isWanted, signal: whileTrue(isWanted, 1000) })
  if (messages.length === 0 || enqueue(session, inWords(messages))) return SILENT
  putBack(session, messages)
  const message = 'Your message could not be put in its queue. It gets it when its next turn ends.'
  await hook.api().report(reportSession, { body: { session, state: 'finished', message } })
  return SILENT
}
