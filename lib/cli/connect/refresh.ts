import { createCaller } from '../../client/transport.ts'
import { BeckonError } from '../../contract/errors.ts'
import type { RunnerName } from '../../runner/agents/names.ts'
import { connectionOf } from '../../runner/connection.ts'
import { locate } from '../../runner/hooks/locate.ts'
import { isSameServer } from '../../runner/local/saved.ts'
import { waking } from '../../runner/local/start.ts'
import type { Link } from '../../runner/projects.ts'
import { readCredentials } from '../connection.ts'
import { ensureAgent, offerStarter } from './agent.ts'
import { changeLinks } from './links.ts'
import { reachOf } from './place.ts'

/** Null when the person's sign-in no longer allows it. */
async function linkFor(folder: string, global: Link): Promise<Link | null> {
  const { runner, files, wait, trust_programs, starter, token } = global
  const saved = readCredentials()
  const reach = { runner, ...reachOf(folder) }
  for (const secret of [token, ...(saved && isSameServer(saved.url, global.url) ? [saved.token] : [])]) {
    const person = waking({ ...connectionOf(global), secret })
    try {
      const link = { ...reach, ...(await ensureAgent(person, reach)), files, wait, trust_programs, by_global: true }
      await offerStarter(createCaller(person), link, starter ?? false).catch(() => {})
      return link
    } catch (error) {
      if (!(error instanceof BeckonError && [401, 403].includes(error.status))) throw error
    }
  }
  return null
}

/** Gives this folder's repository its agent under `--global`, and brings the settings up to date with its worktrees. */
export async function refresh(runner: RunnerName): Promise<void> {
  await changeLinks(runner, async (links) => {
    const global = links.find(({ root }) => root === null)
    if (!global || !locate(runner, [process.cwd()])?.isNew) return links
    const made = await linkFor(process.cwd(), global)
    return made ? [...links, made] : links.map((link) => (link === global ? { ...link, token: undefined } : link))
  })
}
