import type { Facts, Push } from '../../contract/facts.ts'
import { hostOfUrl, isLoopback } from '../scopes/hosts.ts'
import { isAnchored, isWithin, normalizePath } from '../scopes/paths.ts'
import { OPAQUE_SCOPE } from '../scopes/scopes.ts'
import { isSecretPath, seeksSecret } from '../scopes/secrets.ts'
import { GLOB, HOME, isUnknown, plain, UNKNOWN } from './marks.ts'
import type { GitStep } from './programs/git-push.ts'
import type { Questions, Search } from './questions.ts'
import { Secrets } from './secrets.ts'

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
  /** Secret files that go to a program, and not to the model. */
  secretsHanded: string[]
  questions: Questions
  /** Why the command is `shell.opaque`. */
  opaque: string | null
  /** Why the command can only be approved once, where no path shows it. */
  guarded: string | null
}

const MAX_PATH_LENGTH = 4096
const MAX_SCOPES = 1000
const MAX_LINKS = 100
/** Each folder of each path is later compared with the guarded and the sensitive names. */
const MAX_SEGMENTS = 40_000
const NOT_A_FILE = /^\/dev\/(?:null|zero|stdout|stderr|tty|fd\/(?:1|2|63))$/
/** What any program may do. To find it inside one tells nothing new. */
const ORDINARY = /^(?:shell\.exec|network\.external|package\.install|git\.commit)(?::|$)/

/** Joins without normalising, since `$DIR/..` must stay unknown. */
export function joinPath(cwd: string, word: string): string {
  const standsAlone = word.startsWith(HOME) || word.startsWith(UNKNOWN) || (isAnchored(word) && !word.startsWith('~'))
  return standsAlone ? word : `${cwd}/${word}`
}

export function display(path: string): string {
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
  readonly questions: Questions = { searches: [], scripts: [], gitNames: [], repos: [] }
  /** The text that the command itself has put into files. */
  readonly written = new Map<string, string>()
  readonly secrets: Secrets
  /** For the next stage of a pipeline. */
  printedPaths: string[] | undefined
  guarded: string | null = null
  isElsewhere = false
  private readonly skimmed = new Set<string>()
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
    this.secrets = new Secrets(facts.home)
  }

  /**
   * Looks into a program that already counts as running: only what `read` finds for certain, and beyond the ordinary,
   * is added. `name` keeps a script that runs itself from being read for ever.
   */
  skim(name: string, read: () => void): void {
    if (this.skimmed.has(name)) return
    this.skimmed.add(name)
    try {
      read()
    } finally {
      this.skimmed.delete(name)
    }
  }

  need(scope: string): void {
    if (this.skimmed.size > 0 && ORDINARY.test(scope)) return
    if (scope === 'git.destructive') this.discards = null
    if (this.scopes.size < MAX_SCOPES) this.scopes.add(scope)
    else this.giveUp(`it has more than ${MAX_SCOPES} effects`)
  }

  opaque(reason: string): void {
    if (this.skimmed.size === 0) this.giveUp(reason)
  }

  private giveUp(reason: string): void {
    this.opaqueReason ??= reason
    this.scopes.add(OPAQUE_SCOPE)
  }

  note(kind: keyof Effects['paths'], path: string): void {
    if (path === UNKNOWN) return
    if (this.segments > MAX_SEGMENTS) this.giveUp('it names too many paths')
    else this.paths[kind].add(display(path.slice(0, MAX_PATH_LENGTH)))
    this.segments += 1 + path.slice(0, MAX_PATH_LENGTH).replace(/[^/\\]+/g, '').length
  }

  /** The text of a file is shown or copied. */
  show(path: string, how: Omit<Search, 'path'> = {}): void {
    this.note('read', path)
    const shown = display(path.slice(0, MAX_PATH_LENGTH))
    if (isUnknown(path)) this.secrets.readUnknown()
    if (!isUnknown(this.written.get(shown) ?? UNKNOWN)) return
    const isSecret = (each: string): boolean => isSecretPath(each, this.facts.home)
    // A search of nothing but secret files is after them, whatever it finds.
    const only = (how.include ?? []).map((glob) => `${shown}/${glob}`)
    for (const each of only.every(isSecret) ? [shown, ...only] : [shown]) this.secrets.read(each)
    if (seeksSecret(shown, how.patterns, this.facts.home)) this.secrets.shown.add(shown)
    if (!isUnknown(path) && !isSecret(shown)) this.questions.searches.push({ path: shown, ...how })
  }

  /** Only a file's name, size or presence is seen. */
  list(path: string): void {
    this.note('read', path)
    this.secrets.list(display(path.slice(0, MAX_PATH_LENGTH)))
  }

  /** Keeps what is put into a file, in case the command goes on to run it. */
  keepText(path: string, text: string, appends: boolean): void {
    const name = display(path)
    // A script is read in each of its versions, since any branch may have been taken.
    this.written.set(name, `${this.written.get(name) ?? (appends ? `: ${UNKNOWN}` : '')}\n${text}`)
  }

  /**
   * Turns to a URL or a bare host. One that cannot be known needs the scope for every host. Gives the end of the
   * scope, or null for this machine.
   */
  contact(url: string): string | null {
    // In a sandbox, every port of this machine that can be reached is the project's.
    const local = this.facts.contained
      ? url.replace(/^((?:http:\/\/)?(?:localhost|127\.0\.0\.1)):\uFDD0(?=\/|$)/, '$1')
      : url
    const authority = /^(?:[a-z][a-z0-9+.-]*:\/\/)?[^/?#]*/i.exec(local)?.[0] ?? ''
    const host = isUnknown(authority) ? null : hostOfUrl(plain(local))
    const resource = host ? `:${host}` : ''
    this.need(`network.external${resource}`)
    this.urls.add(plain(url))
    if (host && isLoopback(host)) return null
    this.secrets.contacts++
    return resource
  }

  change(kind: 'write' | 'delete', path: string): void {
    // Wherever an unknown part leads, a sandbox holds the change as it holds any program's.
    const isHeld = this.facts.contained === true && isUnknown(path)
    const bound = boundOf(isHeld && !path.startsWith(UNKNOWN) ? path.replaceAll(UNKNOWN, `${GLOB}*`) : path)
    if (kind === 'write' && bound !== null && NOT_A_FILE.test(bound)) return
    this.note(kind, path)
    if (isHeld) this.need('shell.exec:bash')
    if (isHeld && kind === 'write' && path.startsWith(UNKNOWN)) return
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
    const { handed, told, sendsUnseen } = this.secrets
    const shown = [...this.secrets.shown, ...(this.facts.secrets ?? [])]
    for (const secret of shown) this.need(`secret.read:${secret}`)
    // To be allowed to read a secret is not to be allowed to send it.
    for (const resource of shown.length > 0 ? told : []) this.need(`network.send${resource}`)
    if (shown.length > 0 && sendsUnseen) this.guarded ??= `It may send ${shown[0]} to another machine.`
    return {
      scopes: [...this.scopes].sort(),
      secretsHanded: [...handed],
      questions: this.questions,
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
