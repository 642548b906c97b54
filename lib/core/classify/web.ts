import { KNOWN_RUNNERS } from '../../runner/agents/names.ts'
import type { Need } from '../decisions/needs.ts'
import { maskTokens } from '../proof/mask.ts'
import { hostOfUrl, isLoopback } from '../scopes/hosts.ts'

// Reading the web through a runner's own tools is low risk, as long as nothing can leave by it.

const MAX_QUERY = 120
const MAX_PATH = 300
const NOT_THE_WEB = /^[^.]+$|^[\d.]+$|^\[|\.(?:internal|local|lan|corp|home|arpa|intranet)$/
const NAMES_DATA =
  /[?&#][\w.-]{0,40}(?:token|key|secret|passw(?:or)?d|auth|credentials?|data|payload|env|body|content|dump)=[^&]/i
/** A commit, and the ids that trackers and wikis give their pages. */
const USUAL_ID = /\b(?:[\da-f]{40}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\b/g

/** Encoded data is a long run that switches between digits, capitals and small letters far more often than words do. */
function looksEncoded(text: string, least: number): boolean {
  return (text.match(/[A-Za-z\d+=]+/g) ?? []).some(
    (run) => run.length >= least && (run.match(/\d+|[A-Z]?[a-z]+|[A-Z]+/g) ?? []).length * 3.5 >= run.length,
  )
}

/** Whether an address holds more than it takes to name a page. */
export function carriesData(url: string): boolean {
  const [, authority = '', path = '', query = ''] = /^(?:\w+:\/\/)?([^/?#]*)([^?#]*)([^#]*)/s.exec(url) ?? []
  return (
    authority.includes('@') ||
    query.length > MAX_QUERY ||
    authority.length + path.length > MAX_PATH ||
    NAMES_DATA.test(query) ||
    maskTokens(url) !== url ||
    looksEncoded(query.replace(/[?&][\w.-]+=|%[\da-f]{2}/gi, ' '), 16) ||
    looksEncoded(`${authority} ${path.replace(USUAL_ID, '')}`, 24)
  )
}

/** Once a secret is in the model's hands any address may spell it, so it takes a grant. */
const reading = (scope: string, mayLeak: boolean): Need =>
  mayLeak ? { scope, risk: 'medium', outside: true } : { scope, risk: 'low' }

/** What a runner's tool needs to fetch a page. Null where the usual needs hold. */
export function needsOfFetch(url: unknown, hasReadSecret: boolean): Need[] | null {
  const host = typeof url === 'string' && /^\s*https?:\/\//i.test(url) ? hostOfUrl(url) : null
  if (!host || isLoopback(host)) return null
  const scope = `network.external:${host}`
  if (carriesData(String(url).trim()))
    return [
      { scope, risk: 'low' },
      { scope: `network.send:${host}`, risk: 'high' },
    ]
  return NOT_THE_WEB.test(host) && !hasReadSecret ? null : [reading(scope, hasReadSecret)]
}

/** What a runner's tool needs to search the web. Null for any other tool. */
export function needsOfSearch(tool: string, query: unknown, hasReadSecret: boolean): Need[] | null {
  if (!KNOWN_RUNNERS.some(({ searchTool }) => searchTool === tool)) return null
  return [reading(`tool.call:${tool}`, hasReadSecret || maskTokens(String(query)) !== String(query))]
}
