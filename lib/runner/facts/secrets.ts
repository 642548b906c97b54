import { type Dirent, existsSync, readdirSync } from 'node:fs'
import { dirname, isAbsolute } from 'node:path'
import { runInNewContext } from 'node:vm'
import { maskTokens } from '../../core/proof/mask.ts'
import { expandBraces, hasGlob, matchSegment, matchSegments } from '../../core/scopes/glob.ts'
import { isWithin, normalizePath } from '../../core/scopes/paths.ts'
import { isSecretPath, mayHoldSecret, SECRET_STORES } from '../../core/scopes/secrets.ts'
import type { Search } from '../../core/shell/questions.ts'
import { git } from './git.ts'
import { attempt, realPath } from './real-path.ts'
import { readSmallFile } from './small-file.ts'

// Which secret files a search, a copy or a glob would show, though the call does not name them.

const MAX_FOLDERS = 20_000
const MAX_SECRETS = 100
const MATCH_MS = 100
/** Other people's code and build output, whose keys are those of tests. */
const NOT_THE_PERSONS =
  /^(?:\.git|node_modules|vendor|site-packages|__pycache__|\.?venv|target|\.next|\.gradle|Pods|testdata|(?:__)?fixtures(?:__)?)$/
const SETS_SECRET =
  /PRIVATE KEY-----|(?:_auth(?:Token)?|_password|npmAuthToken|ClearTextPassword" value|<password|^export \w*(?:TOKEN|SECRET|KEY|PASSWORD))["'=:> ]+[\w+/=.-]{12,}/

type Budget = { folders: number }

function entriesOf(folder: string, budget: Budget): Dirent[] {
  return (budget.folders-- > 0 && attempt(() => readdirSync(folder || '/', { withFileTypes: true }))) || []
}

/** What a shell makes of a glob. */
function expand(path: string, budget: Budget): string[] {
  if (!hasGlob(path) || existsSync(path)) return [path]
  const [first = '', ...segments] = path.split('/')
  const step = (folders: string[], segment: string): string[] =>
    folders.flatMap((folder) =>
      (hasGlob(segment) ? entriesOf(folder, budget).map(({ name }) => name) : [segment])
        .filter((name) => (segment.startsWith('.') || !name.startsWith('.')) && matchSegment(segment, name))
        .map((name) => `${folder}/${name}`),
    )
  return segments.reduce(step, [first])
}

/** Whether a file, by its path from where the search starts, or a folder above it, matches one of the globs. */
function matcher(globs: string[]): (path: string) => boolean {
  const patterns = globs
    .flatMap((glob) => expandBraces(glob) ?? ['*'])
    .map((glob) => ['**', ...normalizePath(glob).split('/').filter(Boolean), '**'])
  return (path) => patterns.some((pattern) => matchSegments(pattern, path.split('/'), matchSegment))
}

/** The files below `top` that the search takes in and that may be secret, the nearest first. */
function candidatesBelow(top: string, search: Search, home: string, budget: Budget): string[] {
  const { include = [], exclude = [], skipsHidden } = search
  const [isIncluded, isExcluded] = [matcher(include), matcher(exclude)]
  const stores = SECRET_STORES.map((store) => `${home}/${store}`).filter(
    (store) => !skipsHidden && isWithin(top, store),
  )
  const folders = new Set([top, ...stores])
  const found: string[] = []
  for (const folder of folders)
    for (const entry of entriesOf(folder, budget)) {
      const path = `${folder.replace(/\/$/, '')}/${entry.name}`
      if (skipsHidden && entry.name.startsWith('.')) continue
      if (entry.isDirectory()) {
        if (!NOT_THE_PERSONS.test(entry.name) && !isExcluded(path.slice(top.length))) folders.add(path)
      } else if (isSecretPath(path, home) || mayHoldSecret(path)) found.push(path)
    }
  return found.filter(
    (path) => !isExcluded(path.slice(top.length)) && (include.length === 0 || isIncluded(path.slice(top.length))),
  )
}

/** A pattern in JavaScript's syntax. What has no twin there is left to match any line. */
function sourceOf(pattern: string, syntax: Search['syntax']): string {
  if (syntax === 'fixed') return pattern.replace(/[^\w\s]/g, '\\$&')
  if (/\[[:=.]|\\[pPAzZKQhxu]|\(\?[a-zA-Z]/.test(pattern)) return ''
  const source = pattern.replace(/\\[<>]/g, '\\b')
  // In the basic syntax, these are special only after a backslash.
  return syntax === 'basic'
    ? source.replace(/\\.|[|(){}+?]/g, (token) =>
        /^\\[|(){}+?]$/.test(token) ? token.slice(1) : token.length === 1 ? `\\${token}` : token,
      )
    : source
}

/** Whether the search shows a secret of this file. In doubt it does. */
function showsSecret(path: string, { patterns, syntax, ignoresCase }: Search, home: string): boolean {
  const real = normalizePath(realPath(path))
  const isSecret = isSecretPath(path, home) || isSecretPath(real, home)
  if (!isSecret && !mayHoldSecret(path)) return false
  const text = readSmallFile(path)
  if (text === null) return isSecret && existsSync(path)
  const lines = text
    .split('\n')
    .filter((line) => line.trim() !== '' && (isSecret || SETS_SECRET.test(line) || maskTokens(line) !== line))
  if (!patterns || lines.length === 0) return lines.length > 0
  const sources = patterns.flatMap((pattern) => pattern.split('\n')).map((pattern) => sourceOf(pattern, syntax))
  // The pattern is the model's, and may take for ever.
  const test =
    'sources.map((source) => new RegExp(source, flags)).some((each) => lines.some((line) => each.test(line)))'
  return (
    attempt(() => runInNewContext(test, { sources, lines, flags: ignoresCase ? 'i' : '' }, { timeout: MATCH_MS })) ??
    true
  )
}

const isIgnored = (path: string): boolean => git(dirname(path), ['check-ignore', '--quiet', '--', path]) !== null

export function secretsIn(searches: Search[], home: string): string[] {
  const budget = { folders: MAX_FOLDERS }
  const secrets = new Set<string>()
  for (const search of searches.filter(({ path }) => isAbsolute(path))) {
    for (const path of expand(search.path, budget)) {
      if (showsSecret(path, search, home)) secrets.add(isSecretPath(path, home) ? path : normalizePath(realPath(path)))
      for (const file of search.deep ? candidatesBelow(path, search, home, budget) : [])
        if (secrets.size < MAX_SECRETS && showsSecret(file, search, home) && !(search.skipsIgnored && isIgnored(file)))
          secrets.add(file)
    }
    // Too large to look through, so any secret may lie in it.
    if (budget.folders < 0) return [search.path.replace(/\/[^/]*[*?[].*/, '') || '/']
  }
  return [...secrets].slice(0, MAX_SECRETS)
}
