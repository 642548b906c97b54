import type { Command, Redirect, Redirection } from 'unbash'
import { runCommand } from './builtins.ts'
import { joinPath } from './effects.ts'
import { isLiteral, plain, UNKNOWN } from './marks.ts'
import { type Input, type Shell, update } from './state.ts'
import { assign, forgetValues } from './variables.ts'
import { expandAssignment, expandHereDoc, expandText, expandWord } from './words.ts'

function redirectTo(shell: Shell, { operator }: Redirect, target: string): void {
  const { effects } = shell
  if (operator.endsWith('&') && /^(?:\d+-?|-)$/.test(target)) return
  const host = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(target)?.[1]
  if (host) {
    effects.need(isLiteral(host) ? `network.external:${plain(host).toLowerCase()}` : 'network.external')
    return
  }
  for (const cwd of shell.state.cwds) {
    shell.spend(cwd.length + 50)
    if (operator.includes('>')) effects.change('write', joinPath(cwd, target))
    else effects.note('read', joinPath(cwd, target))
  }
}

/** Notes what redirections read and write, and returns the standard input that they leave. */
export function applyRedirects(shell: Shell, redirects: readonly Redirection[], inherited: Input): Input {
  let input = inherited
  for (const redirect of redirects) {
    let text: string | undefined
    if (redirect.type === 'HereDoc') text = expandHereDoc(shell, redirect)
    else if (!redirect.target) shell.effects.opaque('it could not be parsed')
    else if (redirect.type === 'HereString') text = expandText(shell, redirect.target)
    else for (const target of expandWord(shell, redirect.target)) redirectTo(shell, redirect, target)
    const { descriptor, operator } = redirect
    if (descriptor?.type === 'FileDescriptorVariable') assign(shell, descriptor.name, UNKNOWN)
    else if (descriptor ? descriptor.value === 0 : operator.startsWith('<')) input = text === undefined ? {} : { text }
  }
  return input
}

function expandArguments(shell: Shell, { name, args }: Command): string[] {
  if (!name) return []
  // A variable as the command is never looked through, even where its value seems certain.
  const isVariable = /\$(?!HOME\b|\{HOME\}|')|`/.test(name.text)
  const program = expandWord(shell, name)
  const rest = args.flatMap((arg) =>
    arg.type === 'Word' ? expandWord(shell, arg) : `${arg.name}=${expandAssignment(shell, arg)}`,
  )
  return [...(isVariable ? [UNKNOWN] : program), ...rest]
}

export function runSimpleCommand(shell: Shell, command: Command, inherited: Input): void {
  const argv = expandArguments(shell, command)
  const input = applyRedirects(shell, command.redirects, inherited)
  const before = shell.state
  const assignments = command.prefix.filter((each) => each.type === 'Assignment')
  for (const assignment of assignments) assign(shell, assignment.name, expandAssignment(shell, assignment))
  if (argv[0] === undefined) return

  const prefixed = shell.state
  const body = prefixed.functions.get(argv[0])
  if (body) shell.walk(body, input)
  else if (body === null) shell.effects.opaque(`${plain(argv[0])} may or may not be a function`)
  if (!body) runCommand(shell, argv, input)
  if (assignments.length === 0) return
  // Assignments before a command last for that command alone, though some shells keep them after a builtin.
  const gained = [...shell.state.changed].filter((name) => !prefixed.changed.has(name))
  update(shell, { changed: new Set([...before.changed, ...gained]) })
  forgetValues(shell)
}
