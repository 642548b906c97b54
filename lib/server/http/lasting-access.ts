import { BeckonError } from '../../contract/errors.ts'
import { HEARTBEAT_MS } from '../../contract/live.ts'
import type { Context } from '../context.ts'
import type { Actor } from '../services/actor.ts'
import { identify } from './credentials.ts'

// A call that lasts must not outlive the key, token or sign-in that opened it.

async function requireAccess(ctx: Context, request: Request): Promise<void> {
  if (!(await identify(ctx, request)))
    throw new BeckonError('unauthenticated', 'Your sign-in has ended. Sign in again.')
}

const EMPTY_CHECK_MS = 10_000

/** Passes each chunk on only if the caller still has access once it is made. An `empty` one is checked seldom. */
export async function* whileAllowed(
  ctx: Context,
  request: Request,
  chunks: AsyncGenerator<string>,
  empty?: string,
): AsyncGenerator<string> {
  let checkedAt = ctx.now().getTime()
  for await (const chunk of chunks) {
    if (chunk !== empty || ctx.now().getTime() - checkedAt >= EMPTY_CHECK_MS) {
      await requireAccess(ctx, request)
      checkedAt = ctx.now().getTime()
    }
    yield chunk
  }
}

/** A key ends only with a change to its agent. A token or a sign-in can also just run out. */
const RECHECK_MS = { agent: 600_000, person: HEARTBEAT_MS }

/** Runs a wait, which is cut short when the caller goes or loses access. Lost access gives a 401, not the result. */
export async function waitWhileAllowed<T>(
  { ctx, actor, request }: { ctx: Context; actor: Actor; request: Request },
  wait: (abort: AbortSignal) => Promise<T>,
  gone: AbortSignal = request.signal,
): Promise<T> {
  const over = new AbortController()
  const end = (): void => over.abort(null)
  const watch =
    actor.type === 'agent'
      ? ctx.bus.watch({ topic: 'agent', id: actor.id })
      : ctx.bus.watch({ topic: 'person' }, { topic: 'token' })
  async function follow(): Promise<void> {
    for (;;) {
      await watch.next(RECHECK_MS[actor.type], over.signal)
      if (over.signal.aborted || ctx.stopping.aborted) return
      await requireAccess(ctx, request)
    }
  }
  if (gone.aborted) end()
  gone.addEventListener('abort', end)
  follow().catch(end)
  try {
    const result = await wait(over.signal)
    // A signal can be late or lost, so only this check, made after the read, decides if the result is sent.
    await requireAccess(ctx, request)
    return result
  } finally {
    end()
    gone.removeEventListener('abort', end)
    watch.close()
  }
}
