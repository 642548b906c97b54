import { waitForRequest } from '../../client/requests.ts'
import { createRequest } from '../../client/routes.ts'
import type { JsonObject } from '../../contract/common.ts'
import { canonicalJson } from '../../contract/json.ts'
import type { NewRequest } from '../../contract/requests.ts'
import { storable } from '../../core/wording/clip.ts'
import { nameFor } from '../name-for.ts'
import { HookApi } from './api.ts'
import { excerpted } from './excerpt.ts'
import { findRunnerProcess, isRunning, whileTrue } from './runner-process.ts'
import type { Hook, HookReply, MappedCall, ToolUse } from './types.ts'
import { beginWait, endWait, findWaits, withdrawOwnWait, withdrawWaits } from './waits.ts'

const MAX_QUESTION = 2000

const keyOf = ({ tool, args }: MappedCall): string => nameFor(canonicalJson([tool, args]))

/** Tells the owner of a prompt that no hook can answer. The card clears when the session goes on. */
export async function pointToTerminal(hook: Hook, session: string, text: string): Promise<void> {
  if (findWaits(session, ({ kind }) => kind !== 'call').length > 0) return
  const body: NewRequest = {
    dimension: 'capabilities',
    session,
    question: storable(`Answer a prompt in its terminal: ${text}`, MAX_QUESTION),
    context: 'This prompt can only be answered there. The card clears when the session goes on.',
    options: ['Dismiss'],
  }
  const { id } = await hook.api().call(createRequest, { body })
  beginWait(hook, session, id, { kind: 'terminal' })
}

/** A call has run, so a prompt about it was answered at the terminal. */
export const clearPrompts = (hook: Hook, use: ToolUse): Promise<void> =>
  withdrawWaits(
    hook,
    use.session,
    ({ kind, about }) => kind === 'terminal' || (kind === 'prompt' && about === keyOf(hook.runner.map(use))),
  )

/**
 * Puts the runner's own permission prompt to the owner. It is asked under a name of its own, so that its approval
 * admits nothing at the gate. `command` is the one that the gate allowed, where the runner was given another line.
 */
export async function relayPrompt(hook: Hook, use: ToolUse, command: string | undefined): Promise<HookReply> {
  const { session, name } = use
  const mapped = hook.runner.map(use)
  const args: JsonObject = { ...excerpted(mapped).args, ...(command && { command }) }
  const what = String(args.command ?? args.path ?? args.url ?? [args.changes].flat().map(Object)[0]?.path ?? '')
  const leaves = !command && use.input.dangerouslyDisableSandbox ? ' outside its sandbox' : ''
  const body: NewRequest = {
    dimension: 'authority',
    session,
    question: storable(`The runner’s own rules ask: allow ${name}${leaves}? ${what}`.trim(), MAX_QUESTION),
    action: { tool: `prompt.${name}`, args },
    grant: { lasts: 'once' },
  }
  // A hook is given time to listen only where the runner shows its prompt meanwhile.
  const { connection } = hook.api()
  const api = new HookApi({ ...connection, deadline: Math.max(connection.deadline, hook.listensUntil ?? 0) })
  const first = await api.call(createRequest, { body })
  beginWait(hook, session, first.id, { kind: 'prompt', about: keyOf(mapped) })
  const runner = findRunnerProcess()
  const signal = whileTrue(() => !runner || isRunning(runner), 1000)
  const { status, result } = await waitForRequest(api, first, { signal }).catch(() => first)
  if (!result) {
    await withdrawOwnWait()
    if (!signal.aborted) await pointToTerminal(hook, session, `allow ${name}? ${what}`)
    return { type: 'silent' }
  }
  endWait()
  if (result.approved && !result.edited) return { type: 'allow' }
  if (status === 'cancelled' || status === 'expired') return { type: 'silent' }
  const why = result.edited
    ? `the person edited this call, so nothing ran. Make the edited call yourself: ${JSON.stringify(result.args)}`
    : 'the person refused this call. Do not reach the same effect by another route.'
  return { type: 'deny', reason: `Beckon: ${why}${result.comment ? ` The person's comment: ${result.comment}` : ''}` }
}
