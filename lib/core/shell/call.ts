import type { Facts, Push } from '../../contract/facts.ts'
import { hostOfUrl } from '../scopes/hosts.ts'
import { Effects, joinPath } from './effects.ts'
import { HOME, isLiteral, plain, UNKNOWN } from './marks.ts'
import { type Input, isolated, runInNewShell, type Shell, update } from './state.ts'
import { assign } from './variables.ts'

export interface Invocation {
  shell: Shell
  /** The name in `shell.exec:NAME`: the program as written, or the launcher that started it. */
  name: string
  args: readonly string[]
  cwd: string
  input: Input
  /** Analyses another command. */
  dispatch(argv: readonly string[], from: Invocation, launcher?: string): void
}

/** One run of a program, and the words in which the program table states its effects. */
export class Call {
  readonly args: readonly string[]
  readonly input: Input
  private readonly invocation: Invocation

  constructor(invocation: Invocation) {
    this.invocation = invocation
    this.args = invocation.args
    this.input = invocation.input
  }

  /** What the runner's side looked up. */
  get facts(): Facts {
    return this.effects.facts
  }

  get folder(): string {
    return this.invocation.cwd
  }

  noteGit(redirected: boolean): void {
    this.effects.gitSteps.push({ folder: this.folder, words: this.args, redirected })
  }

  notePush(push: Push): void {
    this.effects.pushes.set(JSON.stringify(push), push)
  }

  withArgs(args: readonly string[]): Call {
    return new Call({ ...this.invocation, args })
  }

  /** The same call after changing to each of these directories in turn. */
  within(directories: readonly string[]): Call {
    return new Call({ ...this.invocation, cwd: directories.reduce(joinPath, this.invocation.cwd) })
  }

  need(scope: string): void {
    this.effects.need(scope)
  }

  opaque(reason: string): void {
    this.effects.opaque(reason)
  }

  /** The call could undo the gate itself. */
  guard(reason: string): void {
    this.effects.guarded ??= reason
  }

  read(paths: readonly string[]): void {
    for (const path of this.resolve(paths.filter((each) => each !== '-'))) this.effects.note('read', path)
  }

  readVariables(names: readonly string[]): void {
    for (const name of names) this.effects.variables.add(name)
  }

  write(paths: readonly string[]): void {
    for (const path of this.resolve(paths)) this.effects.change('write', path)
  }

  /** Writes the values of an output option, for which `-` is standard output. */
  output(paths: readonly string[]): void {
    this.write(paths.filter((path) => path !== '-'))
  }

  delete(paths: readonly string[]): void {
    for (const path of this.resolve(paths)) this.effects.change('delete', path)
  }

  /** Git throws away the uncommitted changes of the work tree around here, and no commit. */
  discard(ignored = false): void {
    this.effects.discard(this.invocation.cwd, ignored)
  }

  link(paths: readonly string[]): void {
    for (const path of this.resolve(paths)) this.effects.link(path)
  }

  /** Paths that may be read or changed under a scope that does not name them. */
  mention(paths: readonly string[]): void {
    for (const path of this.resolve(paths)) this.effects.note('mention', path)
  }

  /** A URL or a bare host. One that cannot be known needs the scope for every host. */
  contact(url: string): void {
    const authority = /^(?:[a-z][a-z0-9+.-]*:\/\/)?[^/?#]*/i.exec(url)?.[0] ?? ''
    const host = authority.includes(UNKNOWN) ? null : hostOfUrl(plain(url))
    this.need(host ? `network.external:${host}` : 'network.external')
    this.effects.urls.add(plain(url))
  }

  /** The program does things that the table does not know. */
  exec(): void {
    this.need(`shell.exec:${plain(this.invocation.name)}`)
    for (const arg of this.args) this.effects.handedOver.add(plain(arg))
    // A bare word is not taken for a path, or `npm run prod` would touch the folder `prod`.
    const values = this.args.map((arg) => arg.replace(/^[\w-]+=/, ''))
    this.mention(values.filter((arg) => !/\s|:\/\/|^-/.test(arg) && (/^\.|\//.test(arg) || arg.startsWith(HOME))))
  }

  /** Runs another command, with `NAME=value` words before it. */
  run(argv: readonly string[]): void {
    const { shell, cwd, dispatch } = this.invocation
    isolated(shell, () => {
      update(shell, { cwds: [cwd] })
      const count = argv.findIndex((word) => !/^[^=/]+=/.test(word))
      for (const word of count === -1 ? argv : argv.slice(0, count)) {
        assign(shell, word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1))
      }
      if (count !== -1) dispatch(argv.slice(count), this.invocation)
    })
  }

  /** Runs a command as `npx` does: its known effects count, and the rest goes under this program's name. */
  launch(argv: readonly string[]): void {
    this.invocation.dispatch(argv, this.invocation, this.invocation.name)
  }

  /** Runs text as a shell script. */
  script(text: string): void {
    if (!isLiteral(text)) this.opaque('the script that it runs is known only when it runs')
    runInNewShell(this.invocation.shell, text, [this.invocation.cwd])
  }

  /** The scopes that a script needs on another machine. None of them is added here. */
  scopesElsewhere(text: string): string[] {
    const { shell } = this.invocation
    const here = shell.effects
    shell.effects = new Effects()
    try {
      runInNewShell(shell, text, [HOME])
      return shell.effects.result().scopes
    } finally {
      shell.effects = here
    }
  }

  private get effects(): Effects {
    return this.invocation.shell.effects
  }

  private resolve(paths: readonly string[]): string[] {
    const joined = paths.filter((path) => path !== '').map((path) => joinPath(this.invocation.cwd, path))
    this.invocation.shell.spend(joined.reduce((sum, path) => sum + path.length + 50, 0))
    return joined
  }
}
