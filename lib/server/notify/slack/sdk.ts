import { SocketModeClient } from '@slack/socket-mode'
import {
  type AppsConnectionsOpenResponse,
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
  type WebClientOptions,
} from '@slack/web-api'
import { SlackError } from '../types.ts'

// The only file that loads Slack's SDK. It is imported when first needed, so a server with no Slack app never pays for it.

const TIMEOUT_MS = 15_000
const MAX_REST_MS = 3_600_000

const TOKEN_ENDED = 'Slack does not accept the token. Copy it again from the app’s settings.'
const NO_CHANNEL = 'The app is not in that Slack channel. Check its ID, and type /invite @Beckon there.'
const CAUSES: Record<string, string> = {
  invalid_auth: TOKEN_ENDED,
  token_revoked: TOKEN_ENDED,
  token_expired: TOKEN_ENDED,
  account_inactive: TOKEN_ENDED,
  missing_scope: 'The token lacks a scope. The app-level token needs connections:write, and the bot chat:write.',
  channel_not_found: NO_CHANNEL,
  not_in_channel: NO_CHANNEL,
}

function explain(error: unknown): SlackError {
  if (error instanceof WebAPIRateLimitedError)
    return new SlackError('Slack asked Beckon to slow down.', null, Math.min(error.retryAfter * 1000, MAX_REST_MS))
  if (error instanceof WebAPIHTTPError) return new SlackError(`Slack answered ${error.statusCode}.`)
  // For a reply that is not JSON, the SDK gives the whole body as the code.
  const code = error instanceof WebAPIPlatformError && /^\w{1,60}$/.exec(error.data.error)?.[0]
  return code
    ? new SlackError(CAUSES[code] ?? `Slack refused it (${code}).`, code)
    : new SlackError('Slack could not be reached.')
}

/** The SDK's own log can hold payloads and a socket's secret address. Failures are reported through `explain`. */
const quiet = (): void => {}
const logger: Logger = {
  debug: quiet,
  info: quiet,
  warn: quiet,
  error: quiet,
  setLevel: quiet,
  setName: quiet,
  getLevel: () => LogLevel.ERROR,
}

export interface Route {
  apiUrl: string | undefined
  stopping: AbortSignal
}

/** The SDK does not retry: Beckon does, from what it has stored. */
const optionsFor = (apiUrl: string | undefined, signal: AbortSignal): WebClientOptions => ({
  slackApiUrl: apiUrl,
  retryConfig: { retries: 0 },
  rejectRateLimitedCalls: true,
  fetch: (url, init) => fetch(url, { ...(init as RequestInit), redirect: 'error', signal }),
})

/** Throws a `SlackError`. */
export async function callSlack<T>(
  { apiUrl, stopping }: Route,
  token: string,
  call: (client: WebClient) => Promise<T>,
): Promise<T> {
  const abort = new AbortController()
  const cutOff = (): void => abort.abort()
  const timer = setTimeout(cutOff, TIMEOUT_MS)
  stopping.addEventListener('abort', cutOff)
  try {
    return await call(new WebClient(token, { logger, ...optionsFor(apiUrl, abort.signal) }))
  } catch (error) {
    throw explain(error)
  } finally {
    clearTimeout(timer)
    stopping.removeEventListener('abort', cutOff)
  }
}

export interface Envelope {
  type: string
  body: unknown
  ack(reply?: object): Promise<void>
}

interface Listeners {
  onOpen(): void
  onEnvelope(envelope: Envelope): void
}

/**
 * Holds a socket, and resolves with why it ended. The SDK swaps sockets without a gap when Slack renews one. Any other
 * end is left to the caller, since the SDK's own reconnecting gives up, with an unhandled rejection, when Slack is down.
 */
export function holdSocket(
  { apiUrl, stopping }: Route,
  appToken: string,
  { onOpen, onEnvelope }: Listeners,
): Promise<SlackError> {
  return new Promise((resolve) => {
    const ended = new AbortController()
    class Client extends SocketModeClient {
      override async start(): Promise<AppsConnectionsOpenResponse> {
        const timer = setTimeout(end, TIMEOUT_MS).unref()
        const opened = await super.start().catch((error) => end(explain(error)))
        clearTimeout(timer)
        return opened ?? { ok: false }
      }
    }
    const client = new Client({ appToken, logger, clientOptions: optionsFor(apiUrl, ended.signal) })
    const stop = (): undefined => end()
    function end(why: SlackError = new SlackError('The connection to Slack was lost.')): undefined {
      if (ended.signal.aborted) return
      ended.abort()
      stopping.removeEventListener('abort', stop)
      void client.disconnect()
      resolve(why)
    }
    client.on('connected', onOpen).on('slack_event', onEnvelope)
    client.on('close', (socket) => socket === client.websocket && end())
    stopping.addEventListener('abort', stop)
    if (stopping.aborted) end()
    else void client.start()
  })
}
