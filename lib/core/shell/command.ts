import type { Assignment, Command, Redirect, Redirection, Word } from 'unbash'
import { runCommand } from './builtins.ts'
import { joinPath } from './effects.ts'
import { plain, UNKNOWN } from './marks.ts'
import { type Input, type Shell, update } from './state.ts'
import { assign, forgetValues } from './variables.ts'
import { expandAssignment, expandHereDoc, expandText, expandWord } from './words.ts'

const PRINTS = /^(?:echo|printf|print|cat|tee|base64|xxd|od)$/
const SETS_VARIABLES = /^(?:export|declare|typeset|local|readonly|env|eval)$/

const SETS_UP_TOOLS =
  /^"?\$\((?:[\w./~-]*\/)?(?:\w+env|mise|fnm|brew|direnv|conda|micromamba|opam|devbox|sdk) (?:init|activate|env|shellenv|export|shell[.\w]*)\b[\w -]*\)"?$/

/** Gives the files to which standard output now goes. */
function redirectTo(shell: Shell, { operator, descriptor }: Redirect, target: string): string[] {
  const { effects } = shell
  if (operator.endsWith('&') && /^(?:\d+-?|-)$/.test(target)) return []
  const host = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(target)?.[1]
  if (host) {
    const resource = effects.contact(host)
    if (resource === null || !operator.includes('>')) return []
    effects.need(`network.send${resource}`)
    effects.secrets.sendsUnseen = true
    return []
  }
  for (const cwd of shell.state.cwds) {
    shell.spend(cwd.length + 50)
    if (operator.includes('>')) effects.change('write', joinPath(cwd, target))
    else effects.show(joinPath(cwd, target))
  }
  return operator.includes('>') && !descriptor ? shell.state.cwds.map((cwd) => joinPath(cwd, target)) : []
}

/** Notes what redirections read and write, and returns the standard input and the output files that they leave. */
export function applyRedirects(
  shell: Shell,
  redirects: readonly Redirection[],
  inherited: Input,
): { input: Input; outputs: { path: string; appends: boolean }[] } {
  let input = inherited
  const outputs: { path: string; appends: boolean }[] = []
  for (const redirect of redirects) {
    let text: string | undefined
    if (redirect.type === 'HereDoc') text = expandHereDoc(shell, redirect)
    else if (!redirect.target) shell.effects.opaque('it could not be parsed')
    else if (redirect.type === 'HereString') text = expandText(shell, redirect.target)
    else
      for (const path of expandWord(shell, redirect.target).flatMap((target) => redirectTo(shell, redirect, target)))
        outputs.push({ path, appends: redirect.operator.includes('>>') })
    const { descriptor, operator } = redirect
    if (descriptor?.type === 'FileDescriptorVariable') assign(shell, descriptor.name, UNKNOWN)
    else if (descriptor ? descriptor.value === 0 : operator.startsWith('<'))
      input =
        text !== undefined
          ? { text }
          : redirect.type === 'Redirect' && redirect.target?.value === '/dev/null'
            ? {}
            : { fromFile: true }
  }
  return { input, outputs }
}

/** A secret that only goes into a variable is not shown yet. Gives the value, and the secrets in it. */
function capture<Value>(shell: Shell, text: string, expand: () => Value): [Value, string[]] {
  const { secrets } = shell.effects
  const from = secrets.expanded.length
  const escapes = /(?<!2)>|\b(?:tee|cp|curl|wget|scp|nc|gh)\b/.test(text)
  const values = escapes ? [expand()] : []
  const files = escapes ? [] : secrets.capture(() => values.push(expand()))
  return [values[0] as Value, [...files, ...secrets.expanded.slice(from)]]
}

function expandValue(shell: Shell, assignment: Assignment, lasts: boolean): string {
  const [value, secrets] = capture(shell, assignment.text, () => expandAssignment(shell, assignment))
  if (lasts) shell.effects.secrets.hold(assignment.name, secrets)
  return value
}

/** `export $(cat .env)` does as `source .env` does, and `eval "$(rbenv init -)"` likewise. */
function expandSetting(shell: Shell, word: Word): string[] {
  const [words, files] = capture(shell, word.text, () => expandWord(shell, word))
  for (const file of files) shell.effects.secrets.load(file)
  const setsUp = shell.effects.facts.contained && SETS_UP_TOOLS.test(word.text)
  if (!setsUp && (files.length === 0 || !/^"?\$\(/.test(word.text))) return words
  shell.effects.need('shell.exec:source')
  forgetValues(shell)
  return ['_=']
}

/** What `cat`, `echo` and `printf` print, as far as the command shows it. */
function printedBy([program, ...args]: readonly string[], input: Input): string | undefined {
  if (program === 'cat') return args.length === 0 ? input.text : undefined
  if (program !== 'echo' && program !== 'printf') return undefined
  const words = args.filter((arg) => !/^(?:-[neE]+|%s(?:\\n)?)$/.test(arg))
  return words.join(program === 'echo' ? ' ' : '\n').replaceAll('\\n', '\n')
}

function expandArguments(shell: Shell, { name, args }: Command): string[] {
  if (!name) return []
  // Outside a sandbox, a variable as the command is never looked through, even where its value seems certain.
  const isVariable = !shell.effects.facts.contained && /\$(?!HOME\b|\{HOME\}|')|`/.test(name.text)
  const program = expandWord(shell, name)
  const expand = SETS_VARIABLES.test(name.text) ? expandSetting : expandWord
  const rest = args.flatMap((arg) =>
    arg.type === 'Word' ? expand(shell, arg) : `${arg.name}=${expandValue(shell, arg, true)}`,
  )
  return [...(isVariable ? [UNKNOWN] : program), ...rest]
}

export function runSimpleCommand(shell: Shell, command: Command, inherited: Input): void {
  const { effects } = shell
  const { secrets } = effects
  const from = secrets.expanded.length
  const argv = expandArguments(shell, command)
  const { input, outputs } = applyRedirects(shell, command.redirects, inherited)
  const printed = printedBy(argv, input)
  if (printed !== undefined) for (const { path, appends } of outputs) effects.keepText(path, printed, appends)
  const { contacts } = secrets
  const used = secrets.expanded.slice(from)
  runWithPrefix(shell, command, argv, input)
  secrets.expanded.length = from
  if (PRINTS.test(argv[0] ?? '') || secrets.contacts > contacts) for (const secret of used) secrets.shown.add(secret)
}

function runWithPrefix(shell: Shell, command: Command, argv: readonly string[], input: Input): void {
  const before = shell.state
  const assignments = command.prefix.filter((each) => each.type === 'Assignment')
  for (const assignment of assignments)
    assign(shell, assignment.name, expandValue(shell, assignment, argv.length === 0))
  if (argv[0] === undefined) return

  const prefixed = shell.state
  const body = prefixed.functions.get(argv[0])
  if (body) shell.walk(body, input)
  else if (body === null) shell.effects.opaque(`${plain(argv[0])} may or may not be a function`)
  if (!body) runCommand(shell, argv, input)
  if (assignments.length === 0) return
  // Assignments before a command last for that command alone, though some shells keep them after a builtin.
  const gained = [...shell.state.changed].filter((name) => !prefixed.changed.has(name))
  const values = [...shell.state.values].filter(([name]) => !assignments.some((each) => each.name === name))
  update(shell, { changed: new Set([...before.changed, ...gained]), values: new Map(values) })
}
