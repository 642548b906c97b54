import { setTimeout as sleep } from 'node:timers/promises'
import { EVERY_TOPIC, HEARTBEAT_MS, type Signal, watchChanges } from '../../../contract/live.ts'
import type { Context } from '../../context.ts'
import { whileAllowed } from '../lasting-access.ts'
import { streamResponse } from '../reply.ts'
import { type Route, route } from '../route.ts'

/** The first change goes out at once. Those that follow within this time go out as one message. */
const GATHER_MS = 50
/** Past this many, a message names topics alone. */
const MAX_SIGNALS = 200
const HEARTBEAT = 'data: []\n\n'

async function* messages(ctx: Context, abort: AbortSignal): AsyncGenerator<string> {
  const gathered = new Map<string, Signal>()
  let wake = new AbortController()
  const stop = ctx.bus.listen((signal) => {
    for (const each of signal && gathered.size < MAX_SIGNALS ? [signal] : EVERY_TOPIC)
      gathered.set(`${each.topic}:${each.id ?? each.agent_id}`, each)
    wake.abort()
  })
  try {
    yield `retry: 500\n${HEARTBEAT}`
    while (!abort.aborted && !ctx.stopping.aborted) {
      await sleep(HEARTBEAT_MS, undefined, { signal: wake.signal }).catch(() => {})
      const message = `data: ${JSON.stringify([...gathered.values()])}\n\n`
      gathered.clear()
      wake = new AbortController()
      yield message
      if (message !== HEARTBEAT) await sleep(GATHER_MS)
    }
  } finally {
    stop()
  }
}

async function* messagesFor(ctx: Context, request: Request): AsyncGenerator<string> {
  try {
    yield* whileAllowed(ctx, request, messages(ctx, request.signal), HEARTBEAT)
  } catch {
    // A stream cannot say why it ends. The listener reconnects, and is told then.
  }
}

export const liveRoutes: Route[] = [
  route(watchChanges, async ({ ctx, request }) =>
    streamResponse(messagesFor(ctx, request), { 'content-type': 'text/event-stream' }),
  ),
]
