import { once } from 'node:events'
import { createServer, type IncomingMessage, type RequestListener, type Server, type ServerResponse } from 'node:http'
import { StartupError } from '../startup-error.ts'
import type { Settings } from './settings.ts'

/** Longer than a proxy keeps an idle connection, so that it never sends on one that Beckon is closing. */
const KEEP_ALIVE_MS = 125_000
/** For reading a request. Nothing limits the reply: long polls and streams end by themselves. */
const REQUEST_MS = 60_000
/** Every waiting agent comes back at once after a restart. The system may allow fewer. */
const BACKLOG = 16_384

function explain(error: NodeJS.ErrnoException, host: string, port: number): string {
  if (error.code === 'EADDRINUSE')
    return `Port ${port} is already in use. Stop what uses it, or choose another with --port.`
  if (error.code === 'EACCES') return `This user may not listen on port ${port}. Choose one above 1023 with --port.`
  return `Cannot listen on ${host} (${error.code}). Give --host an address of this machine, such as 127.0.0.1.`
}

export async function listen({ host, port }: Pick<Settings, 'host' | 'port'>): Promise<Server> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: REQUEST_MS, keepAlive: true })
  await once(server.listen({ host, port, backlog: BACKLOG }), 'listening').catch((error) => {
    throw new StartupError(explain(error, host, port))
  })
  return server
}

/** Takes no new connection, and gives the replies under way `graceMs` to finish. */
export async function drain(server: Server, graceMs: number): Promise<void> {
  const closed = once(server.close(), 'close')
  // A connection that falls idle after `close` would otherwise be kept alive.
  const sweep = setInterval(() => server.closeIdleConnections(), 25)
  const cutOff = setTimeout(() => server.closeAllConnections(), graceMs)
  await closed
  clearInterval(sweep)
  clearTimeout(cutOff)
}

/** Keeps the requests that come while Beckon starts. Returns the way to hand them, and all later ones, to a handler. */
export function holdRequests(server: Server): (handler: RequestListener) => void {
  const held: [IncomingMessage, ServerResponse][] = []
  const hold: RequestListener = (request, response) => void held.push([request, response])
  server.on('request', hold)
  return (handler) => {
    server.off('request', hold).on('request', handler)
    for (const [request, response] of held.splice(0)) if (!request.destroyed) handler(request, response)
  }
}
