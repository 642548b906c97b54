import type { Connection } from '../client/transport.ts'
import { agentConnection, serverUrl, variable } from './agent-connection.ts'
import { readCredentials } from './credentials.ts'
import { CliError, EXIT } from './errors.ts'

export { agentConnection, serverUrl }

/** For a command that a person runs: `BECKON_TOKEN`, else the saved sign-in, which goes only to its own server. */
export function personConnection(): Connection {
  const secret = variable('BECKON_TOKEN')
  if (secret) return { url: serverUrl(), secret }
  const saved = readCredentials()
  const url = serverUrl(saved?.url)
  if (saved?.url.replace(/\/+$/, '') === url) return { url, secret: saved.token }
  throw new CliError(`You are not signed in to ${url}. Run "beckon login", or set BECKON_TOKEN.`, EXIT.refused)
}

/** Whether the environment names an agent, and no person. */
export const runsAsAgent = (): boolean => Boolean(variable('BECKON_KEY')) && !variable('BECKON_TOKEN')

/** For a command that both may run: a token in the environment, then a key, then the saved sign-in. */
export function anyConnection(): Connection {
  return runsAsAgent() ? agentConnection() : personConnection()
}
