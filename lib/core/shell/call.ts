import type { Facts, Push } from '../../contract/facts.ts'
import { type Analysis, display, Effects, joinPath } from './effects.ts'
import { HOME, isLiteral, isUnknown, plain, withoutMarks } from './marks.ts'
import { gitNameKey, type NamedScript, type Search, scriptKey } from './questions.ts'
import { type Input, isolated, runInNewShell, type Shell, update } from './state.ts'
import { assign } from './variables.ts'

const NAMES_OUTPUT = /^(?:-o|--(?:out(?:put)?(?:-?(?:dir|file))?|target-dir))$/i
/** After these, a program uses a key to sign in, and shows it to nobody. */
const NAMES_A_KEY = /^(?:-i|--(?:kubeconfig|identity(?:-file)?|(?:private-)?key(?:-file)?|userconfig|settings))$/

export interface Invocation {
  shell: Shell
  /** The name in `shell.exec:NAME`: the program as written, or the launcher that started it. */
  name: string
  args: readonly string[]
  cwd: string
  input: Input
  /** Whether the table has a program of this name. */
  knows(name: string): boolean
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

  /** It runs on another machine, or in a container. */
  get isElsewhere(): boolean {
    return this.effects.isElsewhere
  }

  /** The value that the command itself has given to a variable. */
  variable(name: string): string | undefined {
    return this.invocation.shell.state.values.get(name)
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

  knows(program: string): boolean {
    return this.invocation.knows(program)
  }

  /** It prints these paths, which may be globs, and nothing else. */
  printPaths(paths: readonly string[]): void {
    this.effects.printedPaths = this.resolve(paths)
  }

  need(scope: string): void {
    this.effects.need(scope)
  }

  opaque(reason: string): void {
    this.effects.opaque(reason)
  }

  /** The call can only be approved once: it could undo the gate, or stands for a person's own judgement. */
  guard(reason: string): void {
    this.effects.guarded ??= reason
  }

  /** Shows or copies the text of these files. */
  read(paths: readonly string[]): void {
    for (const path of this.resolve(paths.filter((each) => each !== '-'))) this.effects.show(path)
  }

  /** Looks at these files, and shows none of their text. */
  list(paths: readonly string[]): void {
    for (const path of this.resolve(paths.filter((each) => each !== '-'))) this.effects.list(path)
  }

  /** Shows or copies what is in these files, and in the files below these folders. */
  search(paths: readonly string[], how: Omit<Search, 'path'> = {}): void {
    for (const path of this.resolve(paths.filter((each) => each !== '-')))
      this.effects.show(path, { deep: true, ...how })
  }

  /** Shows a secret that is no file here. */
  reveal(name: string): void {
    this.effects.secrets.shown.add(plain(name))
  }

  /** Shows the values of these variables. */
  printVariables(names: readonly string[]): void {
    this.readVariables(names)
    for (const secret of names.flatMap((name) => this.effects.secrets.inVariable(name))) this.reveal(secret)
  }

  /** Takes variables from these files. */
  load(paths: readonly string[]): void {
    this.list(paths)
    for (const path of this.resolve(paths)) this.effects.secrets.load(display(path))
  }

  /** Whether git takes this word for a commit or for a path, if the runner's side has asked it. */
  gitName(name: string): 'commit' | 'path' | undefined {
    const folder = this.knownFolder
    if (folder === null || !isLiteral(name)) return undefined
    this.effects.questions.gitNames.push({ folder, name })
    return this.facts.git_names?.[gitNameKey({ folder, name })]
  }

  /** Speaks as the person on a forge, by default for the repository of this folder. */
  post(repo: string | null | undefined, isUnseen: boolean): void {
    const { knownFolder: folder, effects } = this
    const isOwn =
      repo === undefined &&
      folder !== null &&
      !['GH_REPO', 'GH_HOST', 'GITLAB_HOST', 'GIT_DIR'].some((name) => effects.variables.has(name))
    if (isOwn) effects.questions.repos.push(folder)
    const name = isOwn ? this.facts.repos?.[folder] : repo
    this.need(name ? `forge.write:${name}` : 'forge.write')
    this.upload(isUnseen)
  }

  /** Something leaves for another machine. `isUnseen`: it is a file, or other text than the command shows. */
  upload(isUnseen: boolean): void {
    this.effects.secrets.contacts++
    this.effects.secrets.sendsUnseen ||= isUnseen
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

  /** A program gets these files, to do with as it likes. */
  hand(paths: readonly string[]): void {
    for (const path of this.resolve(paths)) this.effects.secrets.hand(display(path))
  }

  /** Notes the text that goes into these files. */
  keepText(paths: readonly string[], text: string, appends: boolean): void {
    for (const path of this.resolve(paths)) this.effects.keepText(path, text, appends)
  }

  /** What the command itself has put into a file. */
  textOf(path: string): string | undefined {
    return this.effects.written.get(display(joinPath(this.invocation.cwd, path)))
  }

  /** A URL or a bare host. */
  contact(url: string): void {
    const resource = this.effects.contact(url)
    if (resource !== null && this.args.some(isUnknown)) this.effects.secrets.told.add(resource)
  }

  /** Gives it a body or a file. `isUnseen` is as for `upload`. */
  send(url: string, isUnseen: boolean): void {
    const resource = this.effects.contact(url)
    if (resource === null) return
    this.need(`network.send${resource}`)
    this.upload(isUnseen)
  }

  /** It only reads from another system. Here that takes the person's credentials; on another machine it changes nothing. */
  consult(): void {
    if (!this.isElsewhere) this.exec()
  }

  /** The program does things that the table does not know. */
  exec(): void {
    this.need(`shell.exec:${plain(this.invocation.name)}`)
    for (const arg of this.args) this.effects.handedOver.add(plain(arg))
    // A bare word is not taken for a path, or `npm run prod` would touch the folder `prod`.
    const values = this.args.map((arg) => arg.replace(/^[\w-]+=/, ''))
    this.mention(values.filter((arg) => !/\s|:\/\/|^-/.test(arg) && (/^\.|\//.test(arg) || arg.startsWith(HOME))))
    const follows = (option: RegExp, at: number): boolean =>
      [this.args[at - 1], this.args[at]?.split('=')[0]].some((word = '') => option.test(word))
    const files = values.filter((arg, at) => /^[./\uFDD2]/.test(arg) && !follows(NAMES_A_KEY, at))
    const outputs = values.filter(
      (arg, at) => /^(?:\/|\.\.\/|\uFDD2)/.test(arg) && isLiteral(arg) && follows(NAMES_OUTPUT, at),
    )
    this.write(outputs)
    // A volume is written `here:there`.
    this.hand(files.map((path) => path.replace(/:\/.*/s, '')))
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

  /** Adds what `read` finds for certain inside this program; see `Effects.skim`. */
  skim(name: string, read: () => void): void {
    this.effects.skim(name, read)
  }

  /** Reads the script that the project keeps under this name, to which `args` are added. */
  runNamed(script: Omit<NamedScript, 'folder'>, args: readonly string[] = []): void {
    const asked = { folder: this.knownFolder ?? '.', ...script }
    const key = scriptKey(asked)
    this.effects.questions.scripts.push(asked)
    const words = args.map((arg) => (isUnknown(arg) ? '"$@"' : `'${plain(arg).replaceAll("'", `'\\''`)}'`))
    for (const { folder, text } of this.facts.scripts?.[key] ?? [])
      this.skim(`${folder} ${script.name}`, () =>
        this.within([folder]).script([withoutMarks(text), ...words].join(' ')),
      )
  }

  /** What a script does on another machine. None of it is added here. */
  elsewhere(text: string): Analysis {
    const { shell } = this.invocation
    const here = shell.effects
    shell.effects = new Effects()
    shell.effects.isElsewhere = true
    try {
      runInNewShell(shell, text, [HOME])
      return shell.effects.result()
    } finally {
      shell.effects = here
    }
  }

  private get knownFolder(): string | null {
    return isLiteral(this.invocation.cwd) ? display(this.invocation.cwd) : null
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
