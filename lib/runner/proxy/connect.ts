import { StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client'
import { changeJson, markText, unmarkText } from '../../core/mcp/exact-numbers.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { ChildTransport } from './child.ts'

interface Target {
  command: string[]
  url?: string | undefined
  /** Each as `Name: value`. */
  headers: string[]
}

const usage = (message: string): CliError => new CliError(message, EXIT.usage)

/** Everything but Beckon's own settings, and any other variable that holds one of `secrets`. */
function childEnvironment(env: NodeJS.ProcessEnv, secrets: string[]): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value === undefined || /^BECKON_/i.test(name) || secrets.some((secret) => value.includes(secret))
        ? []
        : [[name, value]],
    ),
  )
}

function parseHeaders(lines: string[]): Headers {
  try {
    return new Headers(lines.map((line) => line.split(/:(.*)/s, 2) as [string, string]))
  } catch {
    throw usage('Write each --header as "Name: value", on one line.')
  }
}

/** Carries the numbers that `Upstream` marks, in both directions. */
async function fetchExactly(url: string | URL, init?: RequestInit): Promise<Response> {
  const body = typeof init?.body === 'string' ? unmarkText(init.body) : init?.body
  const response = await fetch(url, { ...init, body })
  return response.ok ? changeJson(response, markText) : response
}

/** The transport to the server behind the proxy, which is given none of `secrets`. It is not started yet. */
export function toTransport({ command: [program, ...args], url, headers }: Target, secrets: string[]): Transport {
  if ([url, program, ...args, ...headers].some((text) => secrets.some((secret) => text?.includes(secret))))
    throw usage("Beckon's key or token must not be passed to the server behind the proxy. Remove it.")
  if (program && url === undefined) {
    if (headers.length > 0)
      throw usage('--header goes with --url. A command takes its credentials from the environment.')
    return new ChildTransport(program, args, childEnvironment(process.env, secrets))
  }
  if (program || url === undefined)
    throw usage('Name one server: "beckon proxy -- COMMAND…" or "beckon proxy --url URL".')
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) throw usage('--url must be an http or https address.')
  return new StreamableHTTPClientTransport(new URL(url), {
    fetch: fetchExactly,
    requestInit: { headers: parseHeaders(headers) },
  })
}
