import { KNOWN_RUNNERS } from '../../runner/agents/names.ts'
import { hasGlob, matchSegment } from '../scopes/glob.ts'
import { hostOfUrl, isLoopback } from '../scopes/hosts.ts'
import { normalizePath } from '../scopes/paths.ts'
import type { Analysis } from '../shell/effects.ts'

// What an agent could use to switch the gate off, or to answer for a person.

export type Touches = Pick<Analysis, 'reads' | 'writes' | 'deletes' | 'mentions' | 'handedOver' | 'urls' | 'variables'>

export interface GuardContext {
  /** The server's data directory. */
  protectedPaths: readonly string[]
  /** Where Beckon answers, as `host` or `host:port`. */
  beckonHosts?: readonly string[] | undefined
}

/** Settings that decide which hooks and MCP servers run, and what a sandbox lets through, by folder. */
const SETTINGS: Record<string, readonly string[]> = {
  ...Object.fromEntries(KNOWN_RUNNERS.map(({ folder, settings }) => [folder, settings])),
  '.git': ['hooks', 'config', 'config.worktree'],
  '.vscode': ['mcp.json'],
}
export const SETTINGS_FOLDERS = Object.keys(SETTINGS)
/** Folders that hold so much else that changing the whole of one is ordinary. */
const MIXED_FOLDERS = ['.vscode']
export const SETTINGS_ANYWHERE = ['.gitconfig', ...KNOWN_RUNNERS.flatMap((runner) => runner.settingsAnywhere ?? [])]
const SYSTEM_FOLDERS = KNOWN_RUNNERS.map(({ systemFolder }) => `/etc/${systemFolder}/`)
const GIT_SETTINGS = /\/\.config\/git\/config$|\/\.git\/(?:modules|worktrees)\/.+\/(?:hooks(?:\/|$)|config$)/
const SETTINGS_IN_CODE = [
  '.git/hooks',
  ...KNOWN_RUNNERS.flatMap(({ folder, settingsInCode }) => settingsInCode.map((name) => `${folder}/${name}`)),
]
const HOME_PREFIX = /^(?:~[^/]*|\/root|(?:[a-z]:)?\/(?:home|users)\/[^/]+)(?=\/|$)/

/** macOS and Windows ignore case, and Windows a name's last dots and spaces. */
function segmentsOf(path: string): string[] {
  return path
    .toLowerCase()
    .normalize()
    .replace(/\/$/, '')
    .split('/')
    .map((segment) => segment.replace(/(?<=[^. ])[. ]{1,9}$/, ''))
}

/** Whether a segment, which may be a glob, can be `name`. As in a shell, `*` does not match a leading dot. */
function canBe(segment: string, name: string): boolean {
  if (name.startsWith('.') && !segment.startsWith('.')) return false
  return matchSegment(segment, name) || matchSegment(name, segment)
}

/** `orItsFolder` counts the folder that holds such settings, since replacing it replaces them. */
export function isHookSettings(path: string, orItsFolder: boolean): boolean {
  const segments = segmentsOf(path)
  const last = segments.at(-1) ?? ''
  const lower = path.toLowerCase()
  if (GIT_SETTINGS.test(lower) || SYSTEM_FOLDERS.some((folder) => `${lower}/`.startsWith(folder))) return true
  if (SETTINGS_ANYWHERE.some((name) => (name.startsWith('.') ? canBe(last, name) : last === name))) return true
  return segments.some((segment, at) =>
    Object.entries(SETTINGS).some(([folder, names]) => {
      const next = segments[at + 1]
      // A search of every folder, as by `find -name`, counts when it spells the file's name.
      if (segment === '**') return next !== undefined && !hasGlob(next) && next.includes('.') && names.includes(next)
      if (!canBe(segment, folder)) return false
      return next === undefined
        ? orItsFolder && !MIXED_FOLDERS.includes(folder)
        : names.some((name) => canBe(next, name))
    }),
  )
}

/** `orAbove` counts a folder that holds the data, since deleting it deletes the data. */
function isBeckonData(path: string, protectedPaths: readonly string[], orAbove: boolean): boolean {
  if (segmentsOf(path).some((segment) => segment !== '.*' && canBe(segment, '.beckon'))) return true
  // `~` may be any home directory.
  const spell = (each: string): string[] =>
    segmentsOf(path.startsWith('~') ? each.toLowerCase().replace(HOME_PREFIX, '~') : each)
  const segments = spell(path)
  if (/^~(?:\/\.\*.*)?$/.test(segments.join('/')) && (orAbove || segments.length > 2)) return true
  return protectedPaths.some((folder) => {
    const names = spell(normalizePath(folder))
    if (segments.length < names.length && !orAbove) return false
    return names.slice(0, segments.length).every((name, at) => {
      const segment = segments[at] as string
      // A bare `*` at the end lists the folder's name; it does not look inside.
      const onlyNames = !orAbove && at === segments.length - 1 && segment.startsWith('*')
      return !onlyNames && segment !== '**' && canBe(segment, name)
    })
  })
}

function endpointOf(url: string): { host: string | null; port: string | undefined } {
  const named = hostOfUrl(url)
  const host = named && isLoopback(named) ? 'localhost' : named
  return { host, port: /^(?:\w+:\/\/)?[^/?#]*:0*(\d+)(?:[/?#]|$)/.exec(url)?.[1] }
}

function isBeckonUrl(url: string, beckonHosts: readonly string[]): boolean {
  const target = endpointOf(url)
  return beckonHosts.map(endpointOf).some(({ host, port }) => {
    if (host === null || host !== target.host) return false
    // Other ports of this machine are the agent's own servers.
    if (port === undefined) return host !== 'localhost' || target.port === undefined
    return port === (target.port ?? (url.startsWith('https:') ? '443' : '80'))
  })
}

/** Why what a call touches may be approved only once, for the exact action; null for ordinary work. */
export function guardReason(touches: Touches, { protectedPaths, beckonHosts = [] }: GuardContext): string | null {
  const { reads, writes, deletes, mentions, handedOver, urls, variables } = touches
  const settings =
    [...writes, ...deletes].find((path) => isHookSettings(path, true)) ??
    mentions.find((path) => isHookSettings(path, !path.endsWith('/.git')))
  if (settings) return `It can change ${settings}, which decides what hooks and tools run.`
  const code = handedOver.join('\n').toLowerCase().replaceAll('\\', '/')
  if (SETTINGS_IN_CODE.some((name) => code.includes(name))) return 'It hands hook settings to a program.'
  const data =
    deletes.find((path) => isBeckonData(path, protectedPaths, true)) ??
    [...reads, ...writes, ...mentions].find((path) => isBeckonData(path, protectedPaths, false))
  if (data) return `It touches Beckon's own data or credentials, at ${data}.`
  const namesSecret = (text: string): boolean =>
    /(?<![\w)\]])\.beckon(?![\w.-])|\bBECKON_(?:TOKEN|PASSWORD)\b/.test(text)
  if ([...variables, ...handedOver].some(namesSecret)) return "It touches Beckon's own data or credentials."
  return urls.some((url) => isBeckonUrl(url, beckonHosts)) ? 'It calls Beckon itself.' : null
}
