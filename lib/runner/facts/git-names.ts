import { repoOf } from '../../core/scopes/repos.ts'
import { git } from './git.ts'

/** What `git checkout NAME` takes the name for. One that is neither yet can only become a branch, by a fetch. */
export function kindOfName(folder: string, name: string): 'commit' | 'path' | null {
  if (name.startsWith('-')) return null
  const files = git(folder, ['ls-files', '-z', '--', name])
  if (files === null) return null
  return files === '' || git(folder, ['rev-parse', '--verify', '--quiet', `${name}^{commit}`]) ? 'commit' : 'path'
}

/** The order in which a forge's program tries the remotes. */
const PREFERRED = ['upstream', 'github', 'origin']

/** The repository on which `gh` or `glab` acts from this folder. */
export function repoAt(folder: string): string | null {
  if (process.env.GH_REPO) return repoOf(process.env.GH_REPO)
  const listed = git(folder, ['config', '--get-regexp', String.raw`^remote\..*\.(url|(gh|glab)-resolved)$`]) ?? ''
  const settings = [...listed.matchAll(/^remote\.(.+?)\.(url|\w+-resolved) (.+)$/gm)]
  const urls = new Map(settings.filter(([, , key]) => key === 'url').map(([, remote, , url]) => [remote, url]))
  const [, chosen, , resolved] = settings.find(([, , key]) => key !== 'url') ?? []
  if (resolved?.includes('/')) return repoOf(resolved.replace(/^base:/, ''))
  const remote = chosen ?? PREFERRED.find((name) => urls.has(name)) ?? [...urls.keys()][0]
  return repoOf(urls.get(remote) ?? '')
}
