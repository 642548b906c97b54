import { basename } from 'node:path'
import { confirm } from '@clack/prompts'
import { type Caller, type Connection, createCaller } from '../../client/transport.ts'
import { CONNECTED_AGENT, createAgent } from '../../contract/agents.ts'
import { readContext } from '../../contract/context.ts'
import { BeckonError } from '../../contract/errors.ts'
import { createGrant, listGrants } from '../../contract/grants.ts'
import { getPerson } from '../../contract/people.ts'
import { clip } from '../../core/wording/clip.ts'
import { SETUPS } from '../../runner/agents/index.ts'
import { STARTER_SECONDS, starterScopes } from '../../runner/connect/starter.ts'
import { type Project, projectsFile, readProjects } from '../../runner/projects.ts'
import { savePrivate } from '../../runner/replace-file.ts'
import { bringIntoLine } from './levels.ts'
import { atTerminal, unlessCancelled } from './sign-in.ts'

export type Place = Pick<Project, 'runner' | 'root'>

const isAt = ({ runner, root }: Place, project: Project): boolean => project.runner === runner && project.root === root

export const savedProject = (place: Place): Project | undefined => readProjects().find((each) => isAt(place, each))

/** With no `project`, forgets the one that was there. */
export function saveProject(place: Place, project?: Project): void {
  const projects = [...readProjects().filter((each) => !isAt(place, each)), ...(project ? [project] : [])]
  savePrivate(projectsFile(), projects)
}

async function keyWorks({ url, key }: Project): Promise<boolean> {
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
  place: Place,
): Promise<Pick<Project, 'url' | 'agent_id' | 'key'>> {
  const saved = savedProject(place)
  if (saved?.url === person.url && (await keyWorks(saved))) {
    await bringIntoLine(createCaller(person), saved.agent_id)
    return saved
  }
  const name = `${SETUPS[place.runner].title} in ${clip(basename(place.root), 80)}`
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

/** A grant is never made unasked: without a terminal it takes `accepted`. */
export async function offerStarter(call: Caller, { root, agent_id }: Project, accepted?: boolean): Promise<Starter> {
  const { authority } = await call(getPerson, { params: { id: 'me' } })
  const scopes = starterScopes(root, authority)
  const { items } = await call(listGrants, { query: { agent_id, status: 'active', limit: 1000 } })
  const held = items.find(
    (grant) => grant.lasts === 'standing' && !grant.request_id && grant.scopes.includes(scopes[0] ?? ''),
  )
  if (held) return { status: 'held', scopes: held.scopes }
  const message = `Let it do these without asking, for 30 days? Pushes and other deletes will still ask.\n${describeScopes(scopes)}\n`
  const agreed = scopes.length > 0 && (accepted ?? (atTerminal() && unlessCancelled(await confirm({ message }))))
  if (!agreed) return { status: 'not_granted', scopes }
  await call(createGrant, { body: { agent_id, scopes, lasts: 'standing', ttl_seconds: STARTER_SECONDS } })
  return { status: 'granted', scopes }
}
