import type { IncomingMessage, RequestListener, Server, ServerResponse } from 'node:http'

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
