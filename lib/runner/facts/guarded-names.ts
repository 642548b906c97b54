import { lstatSync, readdirSync, readlinkSync, type Stats, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { isHookSettings, SETTINGS_ANYWHERE, SETTINGS_FOLDERS } from '../../core/classify/guard.ts'
import { matchSegment } from '../../core/scopes/glob.ts'
import { normalizePath } from '../../core/scopes/paths.ts'
import { beckonHome } from '../../server/host/home.ts'
import { KNOWN_RUNNERS } from '../agents/names.ts'
import { attempt, realPath, withAncestors } from './real-path.ts'

// The server protects settings files by name. A link can give such a file another name, so this finds the protected one.

const MAX_HOPS = 40

/** A guarded name, and every other place that it leads through or to. */
interface Guarded {
  name: string
  places: string[]
}

export type Touch = 'read' | 'write' | 'delete'

const statOf = (path: string): Stats | null | undefined => attempt(() => lstatSync(path, { throwIfNoEntry: false }))

function hopsOf(path: string, left = MAX_HOPS): string[] {
  const place = join(realPath(dirname(path)), basename(path))
  const target = left > 0 && statOf(place)?.isSymbolicLink() ? attempt(() => readlinkSync(place)) : null
  return [path, place, ...(target === null ? [] : hopsOf(resolve(dirname(place), target), left - 1))]
}

function guardedAt(name: string, path: string = name, depth = 3): Guarded[] {
  if (!statOf(path)) return []
  const places = [...new Set([...hopsOf(path), realPath(path)])].filter((place) => place !== name)
  const entries = (depth > 0 && attempt(() => readdirSync(path))) || []
  const inner = entries
    .filter((entry) => !entry.endsWith('.sample') && isHookSettings(normalizePath(join(name, entry)), false))
    .flatMap((entry) => guardedAt(join(name, entry), join(path, entry), depth - 1))
  return [{ name, places }, ...inner]
}

function ownGuarded(): Guarded[] {
  const moved = KNOWN_RUNNERS.flatMap(({ folder, folderVariable }) => {
    const place = folderVariable && process.env[folderVariable]
    return place ? guardedAt(join(homedir(), folder), resolve(place)) : []
  })
  return [...moved, ...guardedAt(join(homedir(), '.config/git/config'))]
}

/** `name` with the rest of `path`, if `path`, which may be a glob, lies in `place`; or alone, if it is deleted with it. */
function respell(path: string, touch: Touch, name: string, place: string): string[] {
  const [given, known] = [normalizePath(path).split('/'), normalizePath(place).split('/')]
  const matches = (segment: string, at: number): boolean => {
    const other = known[at] as string
    return segment === other || ((segment.startsWith('.') || !other.startsWith('.')) && matchSegment(segment, other))
  }
  if ((given.length < known.length && touch !== 'delete') || !given.slice(0, known.length).every(matches)) return []
  return [normalizePath(join(name, ...given.slice(known.length)))]
}

/** Finds the guarded names under which a real path is also known, in and above `folders` and the path, and at home. */
export function guardedNamesNear(folders: string[]): (path: string, touch: Touch) => string[] {
  const searched = new Set<string>()
  const settings: Guarded[] = []
  const data = guardedAt(join(homedir(), '.beckon'), beckonHome(), 0)
  function search(folder: string): void {
    if (searched.has(folder)) return
    searched.add(folder)
    settings.push(...[...SETTINGS_FOLDERS, ...SETTINGS_ANYWHERE].flatMap((name) => guardedAt(join(folder, name))))
  }
  function hardLinksOf(path: string): string[] {
    const file = statOf(path)
    if (!file?.isFile() || file.nlink < 2) return []
    const isSame = (other: Stats | null): boolean => other?.ino === file.ino && other.dev === file.dev
    return settings
      .filter(({ name, places }) => isSame(attempt(() => statSync(places[0] ?? name))))
      .map(({ name }) => name)
  }
  return (path, touch) => {
    const namesIn = (list: Guarded[]): string[] =>
      list.flatMap(({ name, places }) => places.flatMap((place) => respell(path, touch, name, place)))
    if (touch === 'read') return namesIn(data)
    if (searched.size === 0) {
      settings.push(...ownGuarded())
      const homes = KNOWN_RUNNERS.map(({ homeVariable }) => (homeVariable && process.env[homeVariable]) || homedir())
      for (const folder of [homedir(), ...homes, ...folders.flatMap(withAncestors)]) search(folder)
    }
    for (const folder of withAncestors(dirname(path))) search(folder)
    const names = [...namesIn(settings), ...(touch === 'write' ? hardLinksOf(path) : [])]
    return [...namesIn(data), ...names.filter((name) => isHookSettings(name, true))]
  }
}
