import { basename } from 'node:path'
import { confirm } from '@clack/prompts'
import { type Caller, type Connection, createCaller } from '../../client/transport.ts'
import { CONNECTED_AGENT, createAgent } from '../../contract/agents.ts'
import { readContext } from '../../contract/context.ts'
import { BeckonError } from '../../contract/errors.ts'
import { createGrant, listGrants, revokeGrant } from '../../contract/grants.ts'
import { listPasskeys } from '../../contract/passkeys.ts'
import { getPerson } from '../../contract/people.ts'
import { getPolicy } from '../../contract/policy.ts'
import { getTeam } from '../../contract/team.ts'
import { longestGrant } from '../../core/decisions/caps.ts'
import { highRiskScopes } from '../../core/decisions/grant-exceptions.ts'
import { exactDuration } from '../../core/decisions/offered-terms.ts'
import { clip } from '../../core/wording/clip.ts'
import { SETUPS } from '../../runner/agents/setups.ts'
import { STARTER_SECONDS, starterScopes } from '../../runner/connect/starter.ts'
import { isSameServer } from '../../runner/local/saved.ts'
import type { Link } from '../../runner/projects.ts'
import { programsOf } from '../../runner/sandbox/remarks.ts'
import { bringIntoLine } from './levels.ts'
import { atTerminal, unlessCancelled } from './sign-in.ts'

async function keyWorks({ url, key }: Link): Promise<boolean> {
  try {
    await createCaller({ url, secret: key })(readContext, {})
    return true
  } catch (error) {
    if (error instanceof BeckonError && error.status === 401) return false
    throw error
  }
}

/** The project's agent: the one it has, if its key still works on this server, else a new one. */
export async function ensureAgent(
  person: Connection,
  { runner, root }: Pick<Link, 'runner' | 'root'>,
  saved?: Link,
): Promise<Pick<Link, 'url' | 'agent_id' | 'key'>> {
  if (saved && isSameServer(saved.url, person.url) && (await keyWorks(saved))) {
    await bringIntoLine(createCaller(person), saved.agent_id)
    return { url: saved.url, agent_id: saved.agent_id, key: saved.key }
  }
  const name = `${SETUPS[runner].title} ${root === null ? 'outside repositories' : `in ${clip(basename(root), 80)}`}`
  const { id, key } = await createCaller(person)(createAgent, { body: { name, ...CONNECTED_AGENT } })
  return { url: person.url, agent_id: id, key }
}

export type Starter = { status: 'granted' | 'held' | 'not_granted'; scopes: string[] }

export function describeScopes(scopes: string[]): string {
  const programs = scopes.flatMap((scope) => /^shell\.exec:(.+)/.exec(scope)?.[1] ?? [])
  const others = scopes.filter((scope) => !scope.startsWith('shell.exec:'))
  return [...(programs.length > 0 ? [`shell.exec: ${programs.join(', ')}`] : []), ...others]
    .map((line) => `  ${line}`)
    .join('\n')
}

/** Ends version 0.1's starter grant, which trusted interpreters by name. Returns whether there was one. */
export async function endOldStarter(call: Caller, { agent_id }: Link): Promise<boolean> {
  const { items } = await call(listGrants, { query: { agent_id, status: 'active', limit: 1000 } })
  const old = items.filter(
    ({ request_id, scopes, created_at, expires_at }) =>
      !request_id &&
      Date.parse(expires_at) - Date.parse(created_at) === STARTER_SECONDS * 1000 &&
      scopes.some((scope) => /^shell\.exec:(?:np[mx]|node|python3?|make)$/.test(scope)),
  )
  for (const { id } of old) await call(revokeGrant, { params: { id } })
  return old.length > 0
}

/** A terminal cannot then grant high risk. */
const needsPasskey = async (call: Caller): Promise<boolean> =>
  (await call(getTeam, {})).passkey_required || (await call(listPasskeys, { params: { id: 'me' } })).required

/** A grant is never made unasked: without a terminal it takes `accepted`. */
export async function offerStarter(call: Caller, link: Link, accepted?: boolean): Promise<Starter> {
  const { root, agent_id } = link
  const { authority, role } = await call(getPerson, { params: { id: 'me' } })
  const offered = starterScopes(root, authority, programsOf(link))
  const barred = (await needsPasskey(call)) ? highRiskScopes(offered) : []
  const scopes = offered.filter((scope) => !barred.includes(scope))
  const { items } = await call(listGrants, { query: { agent_id, status: 'active', limit: 1000 } })
  const held = items.find(
    (grant) => grant.lasts === 'standing' && !grant.request_id && grant.scopes.includes(scopes[0] ?? ''),
  )
  if (held) return { status: 'held', scopes: held.scopes }
  const ttl_seconds = Math.min(STARTER_SECONDS, longestGrant(await call(getPolicy, {}), { scopes }, role === 'admin'))
  const message = `Let it do these without asking, for ${exactDuration(ttl_seconds)}? Pushes and other deletes will still ask.\n${describeScopes(scopes)}\n`
  const agreed = scopes.length > 0 && (accepted ?? (atTerminal() && unlessCancelled(await confirm({ message }))))
  if (!agreed) return { status: 'not_granted', scopes }
  await call(createGrant, { body: { agent_id, scopes, lasts: 'standing', ttl_seconds } })
  return { status: 'granted', scopes }
}
