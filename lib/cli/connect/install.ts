import { join } from 'node:path'
import { type Connection, createCaller } from '../../client/transport.ts'
import { DEFAULT_URL } from '../../contract/operation.ts'
import type { RunnerName } from '../../runner/agents/names.ts'
import { SETUPS } from '../../runner/agents/setups.ts'
import { planChanges } from '../../runner/connect/changes.ts'
import { withFile } from '../../runner/connect/files.ts'
import { findAllHooks, isByConnect } from '../../runner/connect/hook-settings.ts'
import { JsonText } from '../../runner/connect/json-text.ts'
import { launchFor } from '../../runner/connect/launch.ts'
import { holdsOtherServer } from '../../runner/connect/mcp-settings.ts'
import { hooksTurnedOff } from '../../runner/connect/off-switch.ts'
import { REMARKS } from '../../runner/connect/remarks.ts'
import { starterScopes } from '../../runner/connect/starter.ts'
import { holds, isTooWide } from '../../runner/facts/repository.ts'
import { isSameServer } from '../../runner/local/saved.ts'
import { waking } from '../../runner/local/start.ts'
import { ownCommand } from '../../runner/own-command.ts'
import { type Link, projectsFile } from '../../runner/projects.ts'
import { programsOf } from '../../runner/sandbox/remarks.ts'
import { forPeople } from '../../server/host/address.ts'
import { CliError, EXIT } from '../../server/host/cli-error.ts'
import { describeScopes, endOldStarter, ensureAgent, offerStarter, type Starter } from './agent.ts'
import { changeLinks, linksOf } from './links.ts'
import { foldersOf, isFor, type Reach, reachOf } from './place.ts'
import { revokeKey } from './remove.ts'
import { listed, preview, type Report } from './report.ts'
import { signedInConnection } from './sign-in.ts'

export interface InstallOptions {
  global?: boolean
  dryRun?: boolean
  yes?: boolean | undefined
  grant: boolean
  trustPrograms?: boolean
  wait: number
}

function starterLines({ status, scopes }: Starter, { runner, root }: Link): string[] {
  if (status === 'granted')
    return [`Granted for up to 30 days${root ? '' : ', and to each repository at first use'}:`, describeScopes(scopes)]
  if (status === 'held') return ['The starter grant is still in force.']
  if (scopes.length === 0) return ['No starter grant: your authority covers none of it.']
  return [
    `No starter grant, so installs and commits will ask. "beckon connect ${runner}${root ? '' : ' --global'} --yes" makes it.`,
  ]
}

/** What in the runner's settings keeps Beckon from working as it should, though connecting goes ahead. */
function warningsFor({ runner, root }: Link, links: Link[]): string[] {
  const setup = SETUPS[runner]
  const { hooks, mcp } = setup.userFiles()
  const { hook, gateHook, status } = launchFor(runner, hooks, links)
  const off = hooksTurnedOff(runner, root ?? undefined, [hook, gateHook, status])
  const other = (file: string): string =>
    `${file} already has an MCP server called "beckon", which takes the place of Beckon's own. What is approved through that one covers this agent's calls only if it uses this agent's key. To replace it, remove or rename it and connect again.`
  return [
    ...[mcp, ...(root ? [join(root, setup.projectFiles[1])] : [])]
      .filter((file) => holdsOtherServer(setup, file))
      .map(other),
    ...(off ? [`${off} Take that setting out.`] : []),
    ...(/[/\\]_npx[/\\]/.test(ownCommand())
      ? ['The hook runs from the cache of npx. Install Beckon and connect again to keep it.']
      : []),
  ]
}

/** Beside such a hook each call would ask twice, and without it the other folders would lose their gate. */
function refuseIfGatedByHand(runner: RunnerName): void {
  const { hooks } = SETUPS[runner].userFiles()
  const found = withFile(hooks, (text) => findAllHooks(new JsonText(text ?? '', SETUPS[runner]), runner))
  if (found.every(isByConnect)) return
  throw new CliError(
    `${hooks} has a hook of Beckon's for every folder. Replace it with --global, or take it out first.`,
  )
}

/** Version 0.1's connections that the user-wide hook will now serve. */
const isTakenOver = (reach: Reach, link: Link): boolean =>
  link.created !== undefined && (reach.root === null || isFor(reach, link) || holds(reach.root, link.root ?? ''))

export async function install(
  runner: RunnerName,
  { global, dryRun, yes, grant, trustPrograms, wait }: InstallOptions,
  signedIn?: Connection,
): Promise<Report & { starter?: Starter['status'] }> {
  const reach: Reach = global ? { root: null } : reachOf(process.cwd())
  if (reach.root !== null && isTooWide(reach.root))
    throw new CliError(`Run this in a project's folder, not in ${reach.root}, or add --global.`, EXIT.usage)
  if (!global) refuseIfGatedByHand(runner)
  const { title, next, userFiles } = SETUPS[runner]
  const [before, files] = [linksOf(runner), userFiles()]
  const replaced = before.filter((link) => isFor(reach, link))
  const saved = replaced.find(({ root }) => root === reach.root) ?? replaced[0]
  const old = before.filter((link) => isTakenOver(reach, link))
  const cleared = foldersOf(reach, old)
  const carried = (link: Link): Link => {
    const { created: _, ...kept } = link
    if (isTakenOver(reach, link)) return { ...kept, files, wait }
    return global && link.by_global ? { ...link, files, wait } : link
  }
  const trust_programs = trustPrograms ?? saved?.trust_programs
  const noAgentYet = { url: saved?.url ?? DEFAULT_URL, agent_id: '', key: '' }
  let link: Link = { runner, ...reach, ...noAgentYet, files, wait, trust_programs }
  const withLink = (links: Link[]): Link[] => [...links.filter((each) => !isFor(reach, each)).map(carried), link]

  // Before an agent is made, so that settings which cannot be read leave nothing behind.
  const planned = planChanges(runner, withLink(before), cleared)
  const warnings = warningsFor(link, withLink(before))
  if (dryRun) {
    const agent = saved
      ? "It would keep this project's agent."
      : `It would create an agent, with its key in ${projectsFile()}.`
    const offer = [
      'It would offer a 30-day grant of:',
      describeScopes(starterScopes(reach.root, ['*'], programsOf(link))),
    ]
    return preview(planned.changes, [agent, ...(grant ? offer : [])], warnings)
  }
  const person = signedIn ?? waking(await signedInConnection(saved?.url))
  const call = createCaller(person)
  link = { ...link, ...(await ensureAgent(person, link, saved)) }
  const served = old.filter(({ url }) => isSameServer(url, person.url))
  const ended = await Promise.all(served.map((each) => endOldStarter(call, each)))
  // Trust by name ends as soon as there is a sandbox.
  if (saved?.trust_programs && programsOf(link) !== 'trusted') ended.push(await endOldStarter(call, link))
  const starter = await offerStarter(call, link, grant && yes)
  const isAgreed = starter.status !== 'not_granted'
  // One whose key was revoked can be granted nothing.
  for (const each of served) if (isAgreed && !isFor(reach, each)) await offerStarter(call, each, true).catch(() => {})
  if (global) link = { ...link, token: person.secret, starter: isAgreed }
  const { changes } = await changeLinks(runner, withLink, cleared)
  const merged = await Promise.all(replaced.filter((each) => each !== saved).map(revokeKey))
  const remarks = (await Promise.all(REMARKS.map((remark) => remark(link)))).flat()
  warnings.push(
    ...merged.flatMap((problem) => problem ?? []),
    ...remarks.flatMap(({ text, isProblem }) => (isProblem ? text : [])),
  )

  const { url, agent_id, root } = link
  const lines = [
    `${title} is gated in ${root ?? 'every folder'}, as ${forPeople(url)}/agents/${agent_id}. Its key is in ${projectsFile()}.`,
    ...listed(changes),
    ...(ended.includes(true) ? ['The old starter grant, which trusted programs by name, has ended.'] : []),
    ...starterLines(starter, link),
    ...remarks.flatMap(({ text, isProblem }) => (isProblem ? [] : text)),
    ...warnings,
    `${next} "beckon doctor" checks the hook.`,
  ]
  const data = { runner, root, url, agent_id, files: changes.map(({ file }) => file), starter_grant: starter, warnings }
  return { data, lines, starter: starter.status }
}
