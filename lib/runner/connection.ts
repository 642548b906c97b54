import type { Connection } from '../client/transport.ts'
import { DEFAULT_URL } from '../contract/operation.ts'
import { CliError, EXIT } from '../server/host/cli-error.ts'
import { readSaved } from './local/saved.ts'
import { type Link, projectsAround } from './projects.ts'
import { provenTransport } from './transport.ts'

// The hook loads this on every tool call, so nothing here may import the contract's schemas.

export const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined

/** `BECKON_URL`, else `fallback`, else the Beckon of `beckon up`, with no final slash. */
export function serverUrl(fallback?: string): string {
  const url = variable('BECKON_URL') ?? fallback ?? readSaved()?.url ?? DEFAULT_URL
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url.replace(/\/+$/, '')
  throw new CliError(`BECKON_URL must be an http or https address, such as ${DEFAULT_URL}.`, EXIT.usage)
}

export type AgentConnection = Connection & { secret: string }

export const connectionOf = (link: Link): AgentConnection => ({
  url: link.url,
  secret: link.key,
  transport: provenTransport(link),
})

/**
 * For a command that an agent runs: `BECKON_KEY`, else the key that `beckon connect` saved for the folder, which goes
 * only to its own server. It never falls back to a person's sign-in.
 */
export function agentConnection(folder: string = process.cwd(), runner?: string): AgentConnection {
  const secret = variable('BECKON_KEY')
  if (secret) return { url: serverUrl(), secret }
  const [project] = projectsAround(folder, runner)
  if (project) return connectionOf(project)
  const connect = `"beckon connect ${runner ?? 'RUNNER'}"`
  throw new CliError(`Set BECKON_KEY to an agent's key, or run ${connect} in ${folder}.`, EXIT.refused)
}
