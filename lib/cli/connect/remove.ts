import { existsSync } from 'node:fs'
import { createCaller } from '../../client/transport.ts'
import { revokeAgentKey } from '../../contract/agents.ts'
import { messageOf } from '../../contract/errors.ts'
import type { RunnerName } from '../../runner/agents/names.ts'
import { SETUPS } from '../../runner/agents/setups.ts'
import { type Change, planChanges } from '../../runner/connect/changes.ts'
import { connectionOf } from '../../runner/connection.ts'
import { isSameServer } from '../../runner/local/saved.ts'
import { waking } from '../../runner/local/start.ts'
import type { Link } from '../../runner/projects.ts'
import { personConnection } from '../connection.ts'
import { changeLinks, linksOf } from './links.ts'
import { foldersOf, isFor, reachOf } from './place.ts'
import { listed, preview, type Report } from './report.ts'

export interface RemoveOptions {
  all?: boolean
  missing?: boolean
  global?: boolean
  dryRun?: boolean
}

/** Disconnecting has to work while the server is down, so a failure here is only told. */
export async function revokeKey(link: Link): Promise<string | null> {
  const { url, agent_id: id } = link
  try {
    const person = personConnection(url)
    if (!isSameServer(person.url, url)) throw new Error(`You are not signed in to ${url}.`)
    const call = createCaller(waking({ ...connectionOf(link), secret: person.secret }))
    await call(revokeAgentKey, { params: { id }, signal: AbortSignal.timeout(20_000) })
    return null
  } catch (error) {
    return `Its key is forgotten but not revoked. ${messageOf(error)} Revoke it at ${url}/agents/${id}.`
  }
}

const isMissing = ({ root }: Link): boolean => root !== null && !existsSync(root)

export async function remove(runners: readonly RunnerName[], options: RemoveOptions): Promise<Report> {
  const { all, missing, global, dryRun } = options
  const reach = global || all || missing ? { root: null } : reachOf(process.cwd())
  const goes = (link: Link): boolean =>
    missing ? isMissing(link) : Boolean(all || (global && link.by_global)) || isFor(reach, link)
  const staying = (links: Link[]): Link[] => links.filter((link) => !goes(link))
  // All are planned first, so that a file that cannot be read leaves everything as it is.
  const steps = runners.map((runner) => {
    const links = linksOf(runner)
    const cleared = foldersOf(reach, links.filter(goes))
    return { runner, cleared, gone: links.filter(goes), planned: planChanges(runner, staying(links), cleared).changes }
  })
  const gone = steps.flatMap((step) => step.gone)
  if (dryRun)
    return preview(
      steps.flatMap(({ planned }) => planned),
      gone.length > 0 ? ["It would revoke the agent's key, and so its grants."] : [],
    )
  const changes: Change[] = []
  for (const { runner, cleared, planned, gone: own } of steps)
    if (own.length + planned.length > 0) changes.push(...(await changeLinks(runner, staying, cleared)).changes)
  const problems = (await Promise.all(gone.map(revokeKey))).flatMap((problem) => problem ?? [])
  const [runner] = runners as [RunnerName]
  const title = runners.length === 1 ? SETUPS[runner].title : 'Every coding agent'
  const isStillGated = !all && linksOf(runner).some(({ root }) => root === null)
  function outcome(): string {
    const roots = [...new Set(gone.map(({ root }) => root))]
    if (missing) return roots.length > 0 ? `Forgot ${roots.join(', ')}.` : 'No connected folder is missing.'
    if (isStillGated)
      return `${title} is still gated here, as in every folder. "beckon connect ${runner} --remove --global" ends that.`
    if (gone.length + changes.length > 0) return `${title} is disconnected.`
    return reach.root === null ? 'Nothing was connected.' : `${title} was not connected in this folder.`
  }
  const lines = [
    ...listed(changes),
    ...problems,
    ...(gone.length > problems.length ? ["The agent's key is revoked, and its grants have ended."] : []),
    outcome(),
  ]
  const files = changes.map(({ file }) => file)
  const key_revoked = gone.length > 0 && problems.length === 0
  return { data: { runner: runners.length === 1 ? runner : null, root: reach.root, files, key_revoked }, lines }
}
