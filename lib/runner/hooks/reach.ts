import { readContext } from '../../client/routes.ts'
import type { AgentContext } from '../../contract/context.ts'
import { isLoopback } from '../../core/scopes/hosts.ts'
import { PORT_SCOPE, parseScope } from '../../core/scopes/scopes.ts'
import type { Policy } from '../sandbox/policy.ts'
import type { Hook, Reach } from './types.ts'

/** What these scopes open to a contained command, beyond the registries. Beckon's own port is never among it. */
export function reachOf(scopes: string[], { registries }: Pick<Policy, 'registries'>, beckonUrl: string): Reach {
  const resources = (wanted: RegExp): string[] => [
    ...new Set(scopes.map(parseScope).flatMap(({ name, resource }) => (wanted.test(name) ? (resource ?? '*') : []))),
  ]
  const { port, protocol } = new URL(beckonUrl)
  const beckons = Number(port || (protocol === 'https:' ? 443 : 80))
  return {
    hosts: resources(/^network\.(?:external|send)$/).filter((host) => !isLoopback(host) && !registries.includes(host)),
    ports: resources(new RegExp(`^${PORT_SCOPE}$`))
      .map(Number)
      .filter((each) => Number.isInteger(each) && each > 0 && each < 65_536 && each !== beckons),
  }
}

/** A sandbox cannot count uses. */
export const lastingScopes = (grants: AgentContext['grants']): string[] =>
  grants.flatMap(({ lasts, max_uses, suspended, scopes }) =>
    lasts === 'once' || max_uses !== null || suspended ? [] : scopes,
  )

/** The scopes that the session holds for any call. They are read for each call, so that a revocation holds at once. */
export async function grantedScopes(hook: Hook, session: string): Promise<string[]> {
  return lastingScopes((await hook.api().call(readContext, { query: { session } })).grants)
}
