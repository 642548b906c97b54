import type { Push } from '../../contract/facts.ts'
import type { BeckonRequest, Findings } from '../../contract/requests.ts'
import { givesFullAccess } from '../scopes/full-access.ts'
import { both, plural } from './grammar.ts'

/** What Beckon and the runner found out about an action. After an edit it comes from the preview. */
export type Found = Pick<Findings, 'pushes' | 'leaving'>

export const COMMITS_SHOWN = 5

export interface PushWords {
  /** "The branch topic on origin" */
  target: string
  /** What makes it more than a push to a topic branch. */
  warnings: string[]
  address: string | null
  /** What goes there, and how large that is. */
  contents: string[]
  commits: { id: string; subject: string }[]
  /** How many commits have no line. */
  unlisted: number
}

function describeRef(ref: string | null): string {
  if (ref === null) return 'A branch that is not known before it runs'
  if (ref === '*') return 'Every branch'
  if (ref === 'refs/tags/*') return 'Tags'
  if (ref.startsWith('refs/tags/')) return `The tag ${ref.slice('refs/tags/'.length)}`
  return ref.startsWith('refs/') ? ref : `The branch ${ref}`
}

const describeSize = ({ files, added, removed }: NonNullable<Push['size']>): string =>
  `${plural(files, 'file')}${added + removed > 0 ? `, +${added} −${removed}` : ''}`

function describeContents({ commit_count: count, commits = [], size, commits_first, uncommitted }: Push): string[] {
  const part = count !== undefined && count > commits.length ? ` in the latest ${commits.length}` : ''
  const existing = count ? `${plural(count, 'commit')}${size ? `: ${describeSize(size)}${part}` : ''}.` : null
  const made = uncommitted?.files
    ? `The commit that this command makes first: ${describeSize(uncommitted)}.`
    : commits_first && 'Whatever this command commits or merges first.'
  const none = count === 0 && !made && 'No new commits, as of the last fetch.'
  return [existing, made, none].filter((sentence) => typeof sentence === 'string')
}

export function describePush(push: Push): PushWords {
  const { remote, address, ref, default_branch, forced, commits = [], commit_count = 0 } = push
  return {
    target: `${describeRef(ref)}${remote ? ` on ${remote}` : ''}`,
    warnings: [...(forced ? ['Overwrites or deletes'] : []), ...(ref === default_branch ? ['Default branch'] : [])],
    address: address === null ? 'Its address is not known before it runs.' : (address !== remote && address) || null,
    contents: describeContents(push),
    commits: commits.map(({ id, subject }) => ({ id: id.slice(0, 8), subject })),
    unlisted: Math.max(0, commit_count - commits.length),
  }
}

/** Those that say more than the command's own words do. */
export const pushesToShow = ({ pushes = [] }: Found): Push[] => pushes.filter(({ address }) => address !== undefined)

export interface Place {
  label: 'Contained' | 'Not contained' | 'Outside the sandbox' | 'Full access'
  sentences: string[]
}

/** Where an action would run. Null for one that runs no program. */
export function describePlace(
  { action, findings }: Pick<BeckonRequest, 'action' | 'findings'>,
  { leaving }: Found,
): Place | null {
  if (leaving) {
    const { programs, full_access, hooks, doubt } = leaving
    const reach = full_access
      ? `Outside the sandbox, ${both(programs.filter(givesFullAccess)) || 'it'} can run anything, with all your files and credentials.`
      : 'It runs with your own files and credentials.'
    const more = hooks.length > 0 ? [`The repository’s hooks would run outside too: ${both(hooks)}.`] : []
    const other = doubt && (hooks.length === 0 || findings.facts?.exit?.doubt) ? [doubt] : []
    return { label: full_access ? 'Full access' : 'Outside the sandbox', sentences: [reach, ...more, ...other] }
  }
  if (action?.server || action?.tool.startsWith('mcp__'))
    return { label: 'Not contained', sentences: ['An MCP tool can do whatever its server can.'] }
  if (action?.tool !== 'shell') return null
  return findings.facts?.contained
    ? {
        label: 'Contained',
        sentences: [
          'It runs in the sandbox, which keeps it from your credential stores, and from changing files outside the project.',
        ],
      }
    : { label: 'Not contained', sentences: ['No sandbox limits it.'] }
}
