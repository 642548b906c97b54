import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import type { Connection } from '../client/transport.ts'
import { agentConnection, serverUrl, variable } from '../runner/connection.ts'
import { isSameServer } from '../runner/local/saved.ts'
import { CliError, EXIT } from '../server/host/cli-error.ts'
import { beckonHome } from '../server/host/home.ts'

const credentialsSchema = z.object({ url: z.string(), token: z.string() })

export const credentialsFile = (): string => join(beckonHome(), 'credentials.json')

/** A person's saved sign-in. */
export function readCredentials(): z.infer<typeof credentialsSchema> | null {
  try {
    return credentialsSchema.parse(JSON.parse(readFileSync(credentialsFile(), 'utf8').trim()))
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null
    throw new CliError(`Cannot read the saved sign-in in ${credentialsFile()}. Run "beckon login" again.`)
  }
}

/**
 * For a command that a person runs: `BECKON_TOKEN`, else the saved sign-in, which goes only to its own server.
 * A command about one connected project gives `projectUrl`, which holds unless `BECKON_URL` is set.
 */
export function personConnection(projectUrl?: string): Connection {
  const secret = variable('BECKON_TOKEN')
  if (secret) return { url: serverUrl(projectUrl), secret }
  const saved = readCredentials()
  const url = serverUrl(projectUrl ?? saved?.url)
  if (saved && isSameServer(saved.url, url)) return { url, secret: saved.token }
  const login = url === serverUrl() ? '"beckon login"' : '"beckon login" with BECKON_URL set to that address'
  throw new CliError(`You are not signed in to ${url}. Run ${login}, or set BECKON_TOKEN.`, EXIT.refused)
}

/** Whether the environment names an agent, and no person. */
export const runsAsAgent = (): boolean => Boolean(variable('BECKON_KEY')) && !variable('BECKON_TOKEN')

/** For a command that both may run: a token in the environment, then a key, then the saved sign-in. */
export function anyConnection(): Connection {
  return runsAsAgent() ? agentConnection() : personConnection()
}
