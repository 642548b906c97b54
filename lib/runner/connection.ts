import { DEFAULT_URL } from '../contract/operation.ts'
import { CliError, EXIT } from '../server/host/cli-error.ts'
import { projectsAround } from './projects.ts'

// The hook loads this on every tool call, so nothing here may import the contract's schemas.

export const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined

/** `BECKON_URL`, else `fallback`, with no final slash. */
export function serverUrl(fallback: string = DEFAULT_URL): string {
  const url = variable('BECKON_URL') ?? fallback
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url.replace(/\/+$/, '')
  throw new CliError(`BECKON_URL must be an http or https address, such as ${DEFAULT_URL}.`, EXIT.usage)
}

/**
 * For a command that an agent runs: `BECKON_KEY`, else the key that `beckon connect` saved for the folder, which goes
 * only to its own server. It never falls back to a person's sign-in.
 */
export function agentConnection(folder: string = process.cwd(), runner?: string): { url: string; secret: string } {
  const secret = variable('BECKON_KEY')
  if (secret) return { url: serverUrl(), secret }
  const [project] = projectsAround(folder, runner)
  if (project) return { url: project.url, secret: project.key }
  const connect = `"beckon connect ${runner ?? 'RUNNER'}"`
  throw new CliError(`Set BECKON_KEY to an agent's key, or run ${connect} in ${folder}.`, EXIT.refused)
}
