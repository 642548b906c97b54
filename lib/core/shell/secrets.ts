import { isSecretPath, isSecretVariable } from '../scopes/secrets.ts'

const NEVER_SECRET = /^(?:PATH|PWD|OLDPWD|USER|SHELL|TERM|LANG|HOSTNAME|RANDOM|SECONDS|PIPESTATUS|VIRTUAL_ENV)$/

/** Follows secrets through one command: which it shows, which it only hands to a program, and where they may go. */
export class Secrets {
  /** Paths and names. */
  readonly shown = new Set<string>()
  /** Files that go to a program, and not to the model. */
  readonly handed = new Set<string>()
  /** Hosts that are told something which the text does not show, such as a header from a variable. */
  readonly told = new Set<string>()
  /** Whether a body or an upload holds something which the text does not show. */
  sendsUnseen = false
  /** How often the command has turned to another machine. */
  contacts = 0
  /** The secrets in the variables that the commands under way have expanded. */
  readonly expanded: string[] = []
  private readonly listed = new Set<string>()
  private readonly loaded = new Set<string>()
  private readonly held = new Map<string, string[]>()
  private captured: string[] | null = null
  private readonly home: string | undefined

  constructor(home: string | undefined) {
    this.home = home
  }

  /** The text of this file is shown or copied. */
  read(path: string): void {
    if (!isSecretPath(path, this.home)) return
    const name = path.replace(/(?:\/\*+)+$/, '')
    if (this.captured) this.captured.push(name)
    else this.shown.add(name)
  }

  /** Only the name is seen, though a later step may read the file that it names. */
  list(path: string): void {
    if (isSecretPath(path, this.home)) this.listed.add(path)
  }

  /** The text of a file is shown whose name is known only when the command runs. */
  readUnknown(): void {
    for (const path of this.listed) this.read(path)
  }

  hand(path: string): void {
    if (isSecretPath(path, this.home)) this.handed.add(path.replace(/(?:\/\*+)+$/, ''))
  }

  /** From now on, any variable may come from this file. */
  load(path: string): void {
    this.hand(path)
    if (this.handed.has(path)) this.loaded.add(path)
  }

  /** The secret files that `expand` reads into a value, which shows them to nobody yet. */
  capture(expand: () => void): string[] {
    const [outer, captured] = [this.captured, []]
    this.captured = captured
    try {
      expand()
    } finally {
      this.captured = outer
    }
    for (const path of captured) this.handed.add(path)
    return captured
  }

  hold(variable: string, secrets: string[]): void {
    this.held.set(variable, [...new Set([...(this.held.get(variable) ?? []), ...secrets])])
  }

  /** The secrets that a variable of unknown value may hold. */
  inVariable(name: string): string[] {
    const held = this.held.get(name)
    if (held) return held
    if (this.loaded.size > 0 && /^[A-Z]/.test(name) && !NEVER_SECRET.test(name)) return [...this.loaded]
    return isSecretVariable(name) ? [name] : []
  }
}
