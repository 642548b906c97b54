import type { Connection } from '../client/transport.ts'
import { readCredentials } from './credentials.ts'
import { CliError, EXIT } from './errors.ts'

const DEFAULT_URL = 'http://127.0.0.1:4680'

const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined

/** `BECKON_URL`, else `fallback`, with no final slash. */
export function serverUrl(fallback: string = DEFAULT_URL): string {
  const url = variable('BECKON_URL') ?? fallback
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url.replace(/\/+$/, '')
  throw new CliError(`BECKON_URL must be an http or https address, such as ${DEFAULT_URL}.`, EXIT.usage)
}

/** For a command that an agent runs. It never falls back to a person's sign-in. */
export function agentConnection(): Connection {
  const secret = variable('BECKON_KEY')
  if (secret) return { url: serverUrl(), secret }
  throw new CliError("Set BECKON_KEY to an agent's key. The Agents page makes one.", EXIT.refused)
}

/** For a command that a person runs: `BECKON_TOKEN`, else the saved sign-in, which goes only to its own server. */
export function personConnection(): Connection {
  const secret = variable('BECKON_TOKEN')
  if (secret) return { url: serverUrl(), secret }
  const saved = readCredentials()
  const url = serverUrl(saved?.url)
  if (saved?.url.replace(/\/+$/, '') === url) return { url, secret: saved.token }
  throw new CliError(`You are not signed in to ${url}. Run "beckon login", or set BECKON_TOKEN.`, EXIT.refused)
}

/** For a command that both may run: a token in the environment, then a key, then the saved sign-in. */
export function anyConnection(): Connection {
  return variable('BECKON_KEY') && !variable('BECKON_TOKEN') ? agentConnection() : personConnection()
}
