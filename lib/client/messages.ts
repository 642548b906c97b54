import type { Message, Messages } from '../contract/session-operations.ts'
import type { Api, WaitOptions } from './api.ts'
import { acknowledgeMessage, receiveMessages } from './routes.ts'

/** How long an outage is waited out by a listener. A session that is idle for longer has ended. */
const LISTEN_MS = 12 * 3_600_000

/**
 * Waits for a session's messages, through any restart of Beckon, and takes them. Each is returned to one caller only.
 * There are none if the wait ran out, or the session has ended.
 */
export async function takeMessages(
  api: Api,
  session: string,
  { signal, waitSeconds = Infinity, most }: WaitOptions & { most?: number } = {},
): Promise<Messages> {
  const stopAt = Date.now() + waitSeconds * 1000
  const expiresAt = Date.now() + LISTEN_MS
  const receiver = crypto.randomUUID()
  const read = (wait: number): Promise<Messages> =>
    api.call(receiveMessages, { query: { session, wait }, signal }, wait)
  const isPending = ({ items, ended }: Messages): boolean => items.length === 0 && !ended
  for (;;) {
    const found =
      waitSeconds === 0
        ? await api.retry(() => read(0), signal)
        : await api.poll(
            { items: [] },
            { read, isPending, expiresAt, signal, waitSeconds: (stopAt - Date.now()) / 1000 },
          )
    signal?.throwIfAborted()
    const taken: Message[] = []
    for (const message of found.items.slice(0, most)) {
      const ack = (): Promise<{ first: boolean }> =>
        api.call(acknowledgeMessage, { params: { id: message.id }, query: { receiver } })
      try {
        // Not aborted, nor given up with the wait: Beckon may already have marked it as taken.
        if ((await api.retry(ack, undefined, expiresAt)).first) taken.push(message)
      } catch (error) {
        if (taken.length === 0) throw error
        break
      }
    }
    if (taken.length > 0 || found.items.length === 0) return { ...found, items: taken }
  }
}
