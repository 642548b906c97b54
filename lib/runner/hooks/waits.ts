import { withdraw } from '../../client/requests.ts'
import { attempt } from '../facts/real-path.ts'
import { Notes } from './notes.ts'
import type { Hook, ToolUse } from './types.ts'

/** A request in the inbox, for a call that a hook holds or for a prompt that the runner shows. */
export interface Wait {
  kind: 'call' | 'prompt' | 'terminal'
  /** Which call a prompt is about. */
  about?: string
}

const waitsOf = (session: string): Notes<Wait> => new Notes(session, 'waits')

let own: { hook: Hook; session: string; id: string } | undefined

/** Notes a request, so that it can be withdrawn when the runner no longer waits for it. */
export function beginWait(hook: Hook, session: string, id: string, wait: Wait = { kind: 'call' }): void {
  own = { hook, session, id }
  attempt(() => waitsOf(session).write(id, wait))
}

/** A request that is still pending stays, for a late answer. */
export function endWait(): void {
  if (own) waitsOf(own.session).remove(own.id)
  own = undefined
}

/** For a hook that the runner stops. */
export async function withdrawOwnWait(): Promise<void> {
  const wait = own
  endWait()
  if (wait) await withdraw(wait.hook.api(), wait.id)
}

export function withdrawIfCancelled({ runner }: Hook, use: ToolUse): void {
  if (runner.wasCancelled) setInterval(() => own && runner.wasCancelled?.(use) && withdrawOwnWait(), 500).unref()
}

export function findWaits(session: string, test: (wait: Wait) => boolean): string[] {
  const notes = waitsOf(session)
  return notes.names().filter((id) => test(notes.read(id) ?? { kind: 'call' }))
}

export async function withdrawWaits(hook: Hook, session: string, test: (wait: Wait) => boolean): Promise<void> {
  const ids = findWaits(session, test).filter((id) => waitsOf(session).remove(id))
  await Promise.all(ids.map((id) => withdraw(hook.api(), id)))
}
