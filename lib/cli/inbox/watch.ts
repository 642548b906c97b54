import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import type { ReadableStream } from 'node:stream/web'
import { setTimeout as pause } from 'node:timers/promises'
import { type Api, isTemporary } from '../../client/api.ts'
import { type Connection, send } from '../../client/transport.ts'
import { BeckonError } from '../../contract/errors.ts'
import { HEARTBEAT_MS, type Signal, watchChanges } from '../../contract/live.ts'
import { getRequest } from '../../contract/request-operations.ts'
import type { BeckonRequest } from '../../contract/requests.ts'
import { type Filter, findRequests } from './list.ts'

/** A dropped network leaves the stream open and silent, so it is judged by its heartbeat. */
const LOST_AFTER_MS = 5 * HEARTBEAT_MS

/** The ids of requests as they change, until the stream is lost. Null means that any may have changed. */
async function* changedIds(connection: Connection): AsyncGenerator<string | null> {
  const lost = new AbortController()
  const watchdog = setTimeout(() => lost.abort(), LOST_AFTER_MS)
  try {
    const { body } = await send(connection, watchChanges, { signal: lost.signal })
    yield null
    const input = Readable.fromWeb(body as ReadableStream).on('error', () => lost.abort())
    for await (const line of createInterface({ input, signal: lost.signal }).on('error', () => lost.abort())) {
      watchdog.refresh()
      const signals: Signal[] = line.startsWith('data:') ? JSON.parse(line.slice('data:'.length)) : []
      yield* new Set(signals.filter(({ topic }) => topic === 'request').map(({ id }) => id))
    }
  } catch (error) {
    if (!lost.signal.aborted) throw error
  } finally {
    clearTimeout(watchdog)
    lost.abort()
  }
}

/** Each pending request once, those already waiting first, and once more when it is settled. It outlasts restarts. */
export async function* watchRequests(api: Api, filter: Filter): AsyncGenerator<BeckonRequest> {
  const pending = new Set<string>()
  const read = (id: string): Promise<BeckonRequest> => api.call(getRequest, { params: { id } })
  const matches = ({ agent_id, viewer }: BeckonRequest): boolean =>
    (filter.agent_id ?? agent_id) === agent_id && (filter.for !== 'me' || viewer?.mine === true)
  const readAll = async (): Promise<BeckonRequest[]> => {
    const found = await findRequests(api, filter)
    const ids = new Set(found.map(({ id }) => id))
    return [...(await Promise.all([...pending].filter((id) => !ids.has(id)).map(read))), ...found]
  }
  let everConnected = false
  for (;;) {
    let connected = false
    try {
      for await (const id of changedIds(api.connection)) {
        if (everConnected && !connected) console.error('Connected again.')
        everConnected = connected = true
        for (const request of id === null ? await readAll() : [await read(id)]) {
          const arrived = request.status === 'pending' && !pending.has(request.id) && matches(request)
          if (arrived) pending.add(request.id)
          if (arrived || (request.status !== 'pending' && pending.delete(request.id))) yield request
        }
      }
    } catch (error) {
      if (!everConnected || !isTemporary(error)) throw error
    }
    if (!everConnected) throw new BeckonError('unavailable', `Beckon at ${api.connection.url} does not reply.`)
    if (connected) console.error('The connection to Beckon is lost. Trying again…')
    await pause(HEARTBEAT_MS)
  }
}
