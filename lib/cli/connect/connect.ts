import { homedir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { createPatch } from 'diff'
import { createCaller } from '../../client/transport.ts'
import { revokeAgentKey } from '../../contract/agents.ts'
import { SETUPS } from '../../runner/agents/index.ts'
import type { RunnerName } from '../../runner/agents/names.ts'
import { applyChanges, type Change, planChanges, withFile } from '../../runner/connect/changes.ts'
import { isTracked } from '../../runner/connect/git.ts'
import { type Launch, launchFor } from '../../runner/connect/launch.ts'
import { holdsOtherServer } from '../../runner/connect/mcp-settings.ts'
import { hooksTurnedOff } from '../../runner/connect/off-switch.ts'
import { starterScopes } from '../../runner/connect/starter.ts'
import { realPath } from '../../runner/facts/real-path.ts'
import { type Project, projectsFile } from '../../runner/projects.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { personConnection } from '../connection.ts'
import { oneLine, printJson } from '../output.ts'
import {
  describeScopes,
  ensureAgent,
  offerStarter,
  type Place,
  type Starter,
  savedProject,
  saveProject,
} from './agent.ts'
import { signedInConnection } from './sign-in.ts'

interface ConnectOptions {
  dryRun?: boolean
  remove?: boolean
  yes?: boolean
  grant: boolean
  wait: number
  json?: boolean
}

/** What was done: for `--json`, and in words. */
interface Report {
  data: object
  lines: string[]
}

const verbOf = ({ before, after }: Change): string =>
  before === null ? 'Created' : after === null ? 'Removed' : 'Changed'
const listed = (root: string, changes: Change[]): string[] =>
  changes.map((change) => `${verbOf(change)} ${relative(root, change.file)}`)

function preview({ root }: Place, changes: Change[], rest: string[], warnings: string[] = []): Report {
  const diffs = changes.map(({ file, before, after }) =>
    createPatch(relative(root, file), before ?? '', after ?? '', undefined, undefined, { context: 0 }),
  )
  const lines = [
    ...diffs.map((diff) => diff.slice(diff.indexOf('\n--- ') + 1)),
    ...rest,
    ...warnings,
    'Nothing was changed.',
  ]
  return { data: { dry_run: true, diffs, warnings }, lines }
}

function starterLines({ status, scopes }: Starter, runner: RunnerName): string[] {
  if (status === 'granted') return ['Granted for 30 days:', describeScopes(scopes)]
  if (status === 'held') return ['The starter grant is still in force.']
  if (scopes.length === 0) return ['No starter grant: your authority covers none of it.']
  return [`No starter grant, so tests and commits will ask. "beckon connect ${runner} --yes" makes it.`]
}

/** What in the runner's settings keeps Beckon from working as it should, though connecting goes ahead. */
function warningsFor({ runner, root }: Place, { hook, gateHook }: Launch): string[] {
  const setup = SETUPS[runner]
  const off = hooksTurnedOff(runner, root, [hook, gateHook])
  const other = `${setup.mcpFile} already has an MCP server called "beckon", so Beckon's own is not added. What is approved through that one covers this agent's calls only if it uses this agent's key. To replace it, remove or rename it and connect again.`
  return [
    ...(withFile(join(root, setup.mcpFile), (text) => holdsOtherServer(setup, text ?? '')) ? [other] : []),
    ...(off ? [`${off} Take that setting out.`] : []),
  ]
}

async function install(place: Place, { dryRun, yes, grant, wait }: ConnectOptions): Promise<Report> {
  const { runner, root } = place
  if (root === realPath(homedir()) || root === dirname(root))
    throw new CliError(`Run this in a project's folder, not in ${root}.`, EXIT.usage)
  const saved = savedProject(place)
  const bin = realPath(process.argv[1] ?? '')
  const launch = launchFor(runner, root, bin, wait)
  const { changes, created } = planChanges({ ...place, created: saved?.created ?? [] }, launch)
  const warnings = warningsFor(place, launch)
  if (dryRun) {
    const agent = saved
      ? "It would keep this project's agent."
      : `It would create an agent, with its key in ${projectsFile()}.`
    const offer = ['It would offer a 30-day grant of:', describeScopes(starterScopes(root, ['*']))]
    return preview(place, changes, [agent, ...(grant ? offer : [])], warnings)
  }
  const person = await signedInConnection(saved?.url)
  const { url, agent_id, key } = await ensureAgent(person, place)
  const project: Project = { ...place, url, agent_id, key, created }
  saveProject(place, project)
  applyChanges(root, changes)
  const starter = await offerStarter(createCaller(person), project, grant && yes)
  const { title, hooksFile, mcpFile, next } = SETUPS[runner]
  const shared = [...new Set([hooksFile, mcpFile])].filter((name) => isTracked(root, name))
  const lines = [
    `${title} is connected to ${url}/agents/${agent_id}. Its key is in ${projectsFile()}.`,
    ...listed(root, changes),
    ...shared.map((name) => `Git tracks ${name}. Beckon's entries hold no key, but they do hold this machine's paths.`),
    ...(/[/\\]_npx[/\\]/.test(bin)
      ? ['The hook runs from the cache of npx. Install Beckon and connect again to keep it.']
      : []),
    ...starterLines(starter, runner),
    ...warnings,
    `${next} "beckon doctor" checks the hook.`,
  ]
  const files = changes.map(({ file }) => file)
  return { data: { ...place, url, agent_id, files, starter_grant: starter, warnings }, lines }
}

/** Disconnecting has to work while the server is down, so a failure here is only told. */
async function revokeKey({ url, agent_id }: Project): Promise<string | null> {
  try {
    const person = personConnection(url)
    if (person.url !== url) return `You are not signed in to ${url}.`
    await createCaller(person)(revokeAgentKey, { params: { id: agent_id }, signal: AbortSignal.timeout(4000) })
    return null
  } catch (error) {
    return (error as Error).message
  }
}

async function remove(place: Place, { dryRun }: ConnectOptions): Promise<Report> {
  const saved = savedProject(place)
  const { changes } = planChanges({ ...place, created: saved?.created ?? [] }, null)
  if (dryRun) return preview(place, changes, saved ? ["It would revoke the agent's key, and so its grants."] : [])
  applyChanges(place.root, changes)
  if (saved) saveProject(place)
  const problem = saved && (await revokeKey(saved))
  const lines = listed(place.root, changes)
  if (problem)
    lines.push(`Its key is forgotten but not revoked. ${problem} Revoke it at ${saved.url}/agents/${saved.agent_id}.`)
  else if (saved) lines.push("The agent's key is revoked, and its grants have ended.")
  lines.push(
    `${SETUPS[place.runner].title} ${lines.length > 0 ? 'is disconnected' : 'was not connected in this folder'}.`,
  )
  return { data: { ...place, files: changes.map(({ file }) => file), key_revoked: problem === null }, lines }
}

export async function connect(runner: RunnerName, options: ConnectOptions): Promise<void> {
  const place = { runner, root: realPath(process.cwd()) }
  const { data, lines } = await (options.remove ? remove : install)(place, options)
  if (options.json) printJson(data)
  else for (const line of lines.flatMap((each) => each.split(/\r?\n/))) console.log(oneLine(line))
}
