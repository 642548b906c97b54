import type { Facts, Push } from '../../contract/facts.ts'
import { isAnchored, isWithin, normalizePath } from '../scopes/paths.ts'
import { OPAQUE_SCOPE } from '../scopes/scopes.ts'
import { GLOB, HOME, isUnknown, plain, UNKNOWN } from './marks.ts'
import type { GitStep } from './programs/git-push.ts'

export interface Discard {
  folder: string
  /** Ignored files go too. */
  ignored: boolean
}

/** What a command does. Paths are normalised, absolute where known, and may hold globs. */
export interface Analysis {
  /** Sorted and unique. */
  scopes: string[]
  reads: string[]
  writes: string[]
  deletes: string[]
  /** Where git throws away uncommitted files. Empty when `git.destructive` is needed for more than that. */
  discards: Discard[]
  /** Paths handed to a program that may do anything with them. */
  mentions: string[]
  /** Every argument of such programs, inline code included. */
  handedOver: string[]
  /** Each run of git, in order. */
  gitSteps: GitStep[]
  pushes: Push[]
  /** The URLs contacted, as written. */
  urls: string[]
  /** The names of the variables read or set. */
  variables: string[]
  /** Why the command is `shell.opaque`. */
  opaque: string | null
  /** How the command could undo the gate, where no path shows it. */
  guarded: string | null
}

const MAX_PATH_LENGTH = 4096
const MAX_SCOPES = 1000
const MAX_LINKS = 100
/** Each folder of each path is later compared with the guarded and the sensitive names. */
const MAX_SEGMENTS = 40_000
const NOT_A_FILE = /^\/dev\/(?:null|zero|stdout|stderr|tty|fd\/(?:1|2|63))$/

/** Joins without normalising, since `$DIR/..` must stay unknown. */
export function joinPath(cwd: string, word: string): string {
  const standsAlone = word.startsWith(HOME) || word.startsWith(UNKNOWN) || (isAnchored(word) && !word.startsWith('~'))
  return standsAlone ? word : `${cwd}/${word}`
}

function display(path: string): string {
  return normalizePath(plain(path.startsWith(UNKNOWN) ? `*${path}` : path))
}

/** The path itself, or for a glob the folder that holds all its matches; null when there is no telling. */
function boundOf(path: string): string | null {
  if (isUnknown(path) || path.lastIndexOf(HOME) > 0 || path.length > MAX_PATH_LENGTH) return null
  // Outside Windows a backslash is part of a name, so `x\..\..` leads somewhere else than it seems to.
  if (path.startsWith('/') && /\\\.\.|\.\.\\/.test(path)) return null
  const glob = path.indexOf(GLOB)
  if (glob === -1) return display(path)
  const cut = path.lastIndexOf('/', glob) + 1
  // `..` after a glob climbs out, and in older shells `.*` matches `..` too.
  const climbs = /(?:^|\/)(?:\.\.(?:\/|$)|\.[*?]\/)/.test(plain(path.slice(cut)))
  return climbs || cut === 0 ? null : display(path.slice(0, cut))
}

/** Collects effects as they are found. The paths that it takes are already joined to their directory. */
export class Effects {
  readonly handedOver = new Set<string>()
  readonly gitSteps: GitStep[] = []
  readonly pushes = new Map<string, Push>()
  readonly urls = new Set<string>()
  readonly variables = new Set<string>()
  guarded: string | null = null
  private readonly scopes = new Set<string>()
  private readonly paths = {
    read: new Set<string>(),
    write: new Set<string>(),
    delete: new Set<string>(),
    mention: new Set<string>(),
  }
  private readonly links = new Set<string>()
  private discards: Discard[] | null = []
  private segments = 0
  private opaqueReason: string | null = null
  readonly facts: Facts

  constructor(facts: Facts = {}) {
    this.facts = facts
  }

  need(scope: string): void {
    if (scope === 'git.destructive') this.discards = null
    if (this.scopes.size < MAX_SCOPES) this.scopes.add(scope)
    else this.opaque(`it has more than ${MAX_SCOPES} effects`)
  }

  opaque(reason: string): void {
    this.opaqueReason ??= reason
    this.scopes.add(OPAQUE_SCOPE)
  }

  note(kind: keyof Effects['paths'], path: string): void {
    if (path === UNKNOWN) return
    if (this.segments > MAX_SEGMENTS) this.opaque('it names too many paths')
    else this.paths[kind].add(display(path.slice(0, MAX_PATH_LENGTH)))
    this.segments += 1 + path.slice(0, MAX_PATH_LENGTH).replace(/[^/\\]+/g, '').length
  }

  change(kind: 'write' | 'delete', path: string): void {
    const bound = boundOf(path)
    if (kind === 'write' && bound !== null && NOT_A_FILE.test(bound)) return
    this.note(kind, path)
    if (bound === null) {
      this.opaque(`a path that it ${kind}s is known only when it runs`)
      return
    }
    this.need(`filesystem.${kind}:${bound}`)
    if (!this.opaqueReason && [...this.links].some((link) => isWithin(link, bound))) {
      this.opaque('it changes files through a link that it has just made')
    }
  }

  discard(path: string, ignored: boolean): void {
    const folder = path.includes(GLOB) ? null : boundOf(path)
    if (folder === null) this.discards = null
    else this.discards?.push({ folder, ignored })
    this.scopes.add('git.destructive')
  }

  link(path: string): void {
    this.change('write', path)
    if (this.links.size < MAX_LINKS) this.links.add(display(path))
    else this.opaque(`it makes more than ${MAX_LINKS} links`)
  }

  result(): Analysis {
    return {
      scopes: [...this.scopes].sort(),
      reads: [...this.paths.read],
      writes: [...this.paths.write],
      deletes: [...this.paths.delete],
      discards: this.discards ?? [],
      mentions: [...this.paths.mention],
      handedOver: [...this.handedOver],
      gitSteps: this.gitSteps,
      pushes: [...this.pushes.values()],
      urls: [...this.urls],
      variables: [...this.variables],
      opaque: this.opaqueReason,
      guarded: this.guarded,
    }
  }
}
