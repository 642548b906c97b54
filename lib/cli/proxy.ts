import { randomUUID } from 'node:crypto'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { Beckon } from '../client/index.ts'
import { messageOf } from '../contract/errors.ts'
import { agentConnection } from '../runner/connection.ts'
import { stdioTransport } from '../runner/mcp-stdio.ts'
import { toTransport } from '../runner/proxy/connect.ts'
import { relay } from '../runner/proxy/relay.ts'
import { describeFailure, Upstream } from '../runner/proxy/upstream.ts'
import { CliError, reportError } from '../server/host/cli-error.ts'
import { stopOnSignal } from './stop-signal.ts'

/** Enough to outlast a restart, and short enough for a client that is waiting. */
const RETRY_SECONDS = 10

type Flags = { url?: string; header?: string[]; name?: string; session?: string; wait: number }

/** Serves the gated server on standard input and output, until either side closes. */
export async function runProxy(command: string[], flags: Flags): Promise<never> {
  const { name, session, wait: waitSeconds } = flags
  const { url, secret: key } = agentConnection()
  const secrets = [key, process.env.BECKON_TOKEN?.trim()].filter((secret): secret is string => Boolean(secret))
  const server = toTransport({ command, url: flags.url, headers: flags.header ?? [] }, secrets)
  const beckon = new Beckon({ url, key, session: session ?? `proxy-${randomUUID()}`, retrySeconds: RETRY_SECONDS })
  const upstream = new Upstream(server)
  await server.start().catch((error) => {
    throw new CliError(`Cannot start ${command[0]}: ${messageOf(error)}. Check the command after "--".`)
  })

  const client = stdioTransport()
  server.onerror = (error) => reportError(describeFailure(error))
  client.onerror = reportError
  relay({ beckon, client, upstream, serverName: name, waitSeconds, warn: reportError })
  const clientLeft = new Promise<void>((resolve) => {
    client.onclose = resolve
  })
  const closeServer = async (): Promise<void> => {
    if (server instanceof StreamableHTTPClientTransport) await server.terminateSession().catch(() => undefined)
    await server.close()
  }
  // A session that was named may be shared with others, or taken up again. Only the proxy's own ends with it.
  const endSession = (): Promise<unknown> | null =>
    session === undefined ? new Beckon({ url, key, retrySeconds: 0 }).endSession(beckon.session) : null
  const stop = async (): Promise<void> => void (await Promise.allSettled([closeServer(), endSession()]))
  stopOnSignal(stop)
  // The server is in a process group of its own, which a terminal's hang-up does not reach.
  process.on('SIGHUP', () => process.emit('SIGTERM'))
  await client.start()

  const serverStopped = await Promise.race([clientLeft.then(() => false), upstream.closed.then(() => true)])
  await stop()
  if (serverStopped) throw new CliError(`The MCP server ${command[0]} stopped.`)
  return process.exit(0)
}
