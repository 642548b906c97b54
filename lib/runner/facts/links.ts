import { existsSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join, resolve } from 'node:path'
import type { JsonObject } from '../../contract/common.ts'
import { isJsonObject } from '../../contract/json.ts'
import { analyzeBuiltIn } from '../../core/classify/builtin.ts'
import { hasGlob, matchSegment } from '../../core/scopes/glob.ts'
import { isWithin, normalizePath } from '../../core/scopes/paths.ts'
import { guardedNamesNear, type Touch } from './guarded-names.ts'
import { attempt, realPath } from './real-path.ts'

// The server compares paths as text. This tells it where symbolic links lead, which can only add to what a call needs.

const MAX_FOLDERS = 500

type Place = { path: string; followed: boolean; holdsGlob?: boolean }

/** The path itself, or for a glob its folder and the matches that may be, or lie behind, a link. */
function placesOf(path: string, followed: boolean, budget: { folders: number }): Place[] {
  const segments = path.split('/')
  const upTo = (end: number): string => segments.slice(0, end).join('/') || '/'
  const at = segments.findIndex((segment, index) => hasGlob(segment) && !existsSync(upTo(index + 1)))
  if (at === -1) return [{ path, followed }]
  const [folder, glob = '', rest] = [upTo(at), segments[at], segments.slice(at + 1)]
  const entries = budget.folders-- > 0 ? attempt(() => readdirSync(folder, { withFileTypes: true })) : null
  const matches = (entries ?? [])
    .filter((entry) => entry.isSymbolicLink() || (rest.length > 0 && entry.isDirectory()))
    .filter(({ name }) => (glob.startsWith('.') || !name.startsWith('.')) && matchSegment(glob, name))
    .flatMap(({ name }) => placesOf(normalizePath([folder, name, ...rest].join('/')), followed, budget))
  return [{ path: folder, followed: true, holdsGlob: true }, ...matches]
}

/** `link/..` is the parent of the link's target, whereas the analysis, which reads text, drops both segments. */
function climbsOf(words: string[], cwd: string): Map<string, string> {
  const folders = [cwd, ...words.filter((_, at) => words[at - 1] === 'cd').map((word) => resolve(cwd, word))]
  const climbing = words.filter((word) => /(?:^|\/)\.\.(?:\/|$)/.test(word))
  return new Map(
    climbing.flatMap((word) =>
      folders.map((folder) => [normalizePath(word, folder), isAbsolute(word) ? word : `${folder}/${word}`] as const),
    ),
  )
}

function wordsOf({ command, path, changes }: JsonObject): string[] {
  if (typeof command === 'string') return command.replace(/["']/g, '').split(/[\s;&|<>()=`]+/)
  const paths = Array.isArray(changes) ? changes.map((change) => change?.path) : [path]
  return paths.filter((each) => typeof each === 'string')
}

interface Linked {
  /** Writes and deletes, at the places where they really happen. */
  scopes: string[]
  /** Both ends of every link on the way, and the guarded names that lead to the same files. */
  paths: string[]
}

export function followLinks(tool: string, args: JsonObject, cwd: string, root: string = cwd): Linked {
  const analysis = analyzeBuiltIn(tool, args, cwd)
  if (!analysis) return { scopes: [], paths: [] }
  const [scopes, paths] = [new Set<string>(), new Set<string>()]
  const words = wordsOf(args)
  const climbs = climbsOf(words, cwd)
  const budget = { folders: MAX_FOLDERS }
  const guardedNames = guardedNamesNear([cwd, root])
  const touched = { read: analysis.reads, mention: analysis.mentions, write: analysis.writes, delete: analysis.deletes }
  for (const [kind, list] of Object.entries(touched))
    for (const written of list) {
      const named = written.replace(/^~(?=\/|$)/, () => normalizePath(homedir()))
      if (!isAbsolute(named)) continue
      // Deleting a link leaves its target alone, unless a final slash asks for the folder behind it.
      const follows = kind !== 'delete' || words.some((word) => /\/\.?$/.test(word) && word.includes(basename(named)))
      const touch = (kind === 'mention' ? 'write' : kind) as Touch
      const whole = climbs.get(named) ?? named
      for (const { path, followed, holdsGlob } of placesOf(whole, follows, budget)) {
        const real = normalizePath(followed ? realPath(path) : join(realPath(dirname(path)), basename(path)))
        const reached = holdsGlob ? real + whole.slice(path.length) : real
        for (const name of guardedNames(reached, touch)) paths.add(name)
        if (real === normalizePath(path)) continue
        paths.add(normalizePath(path)).add(real)
        if (kind === 'write' || kind === 'delete') scopes.add(`filesystem.${kind}:${real}`)
      }
    }
  return { scopes: [...scopes], paths: [...paths] }
}

/** A project that is itself reached through a link has a real root, so a file tool's paths are spelt from there. */
export function spellFromRealFolder(tool: string, args: JsonObject, cwd: string): JsonObject {
  const spell = (path: unknown): unknown => {
    if (typeof path !== 'string' || !isAbsolute(path)) return path
    let shared = cwd
    while (!isWithin(normalizePath(shared), normalizePath(path)) && dirname(shared) !== shared) shared = dirname(shared)
    return path.startsWith(shared) ? realPath(shared) + path.slice(shared.length) : path
  }
  if (/^(?:read|write|delete)_file$/.test(tool)) return { ...args, path: spell(args.path) }
  if (tool !== 'edit_files' || !Array.isArray(args.changes)) return args
  return {
    ...args,
    changes: args.changes.map((each) => (isJsonObject(each) ? { ...each, path: spell(each.path) } : each)),
  }
}
