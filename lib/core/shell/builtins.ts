import { normalizePath } from '../scopes/paths.ts'
import { dispatch } from './dispatch.ts'
import { joinPath } from './effects.ts'
import { HOME, isLiteral, UNKNOWN } from './marks.ts'
import { parseLeadingOptions } from './options.ts'
import { byName } from './program.ts'
import { type Input, isolated, noteRead, runInNewShell, type Shell, type Trail, update } from './state.ts'
import { ANY_VARIABLE, assign, checkSubscript, forgetValues, lookUp } from './variables.ts'

// The builtins that change the shell itself. Those that do not are in the program table.

type Builtin = (shell: Shell, args: readonly string[], input: Input) => void

/** Each directory gets one spelling, so that `cd a; cd ..` is seen to end where it began. */
function tidyDirectory(path: string): string {
  if (!isLiteral(path) || path.length > 4096) return UNKNOWN
  if (path.startsWith(HOME)) return HOME + normalizePath(`~${path.slice(1)}`).slice(1)
  return path.startsWith('.') ? `./${normalizePath(path)}` : normalizePath(path)
}

function trailOf({ state }: Shell): Trail {
  const isTampered = ['PWD', 'OLDPWD', 'DIRSTACK', ANY_VARIABLE].some((name) => state.changed.has(name))
  return state.trail && !isTampered ? state.trail : { previous: [UNKNOWN], stack: [] }
}

function moveTo(shell: Shell, paths: readonly string[], stack: Trail['stack']): void {
  for (const path of paths) {
    shell.spend(path.length * 4)
    shell.effects.note('read', path)
  }
  update(shell, { cwds: [...new Set(paths.map(tidyDirectory))], trail: { previous: shell.state.cwds, stack } })
}

function changeDirectory(shell: Shell, args: readonly string[], stack: Trail['stack']): void {
  const { operands } = parseLeadingOptions(args)
  const [target = lookUp(shell, 'HOME')] = operands
  const searched = shell.state.changed.has('CDPATH') && !/^[./]/.test(target)
  const known = !searched && operands.length < 2 && !target.includes('\\')
  const paths = target === '-' ? trailOf(shell).previous : shell.state.cwds.map((cwd) => joinPath(cwd, target))
  moveTo(shell, known ? paths : [UNKNOWN], stack)
}

/** With options or with no folder, `pushd` and `popd` rearrange the stack, which is not followed. */
function pushDirectory(shell: Shell, args: readonly string[]): void {
  const { stack } = trailOf(shell)
  shell.spend(stack.length)
  if (args.length !== 1 || /^[+-]/.test(args[0] ?? '')) moveTo(shell, [UNKNOWN], [])
  else changeDirectory(shell, args, [...stack, shell.state.cwds])
}

function popDirectory(shell: Shell, args: readonly string[]): void {
  const stack = args.length === 0 ? trailOf(shell).stack : []
  moveTo(shell, stack.at(-1) ?? [UNKNOWN], stack.slice(0, -1))
}

function setUnknown(shell: Shell, names: readonly string[]): void {
  for (const name of names) {
    checkSubscript(shell, name)
    if (isLiteral(name)) assign(shell, name.replace(/\[.*/s, ''), UNKNOWN)
    else shell.effects.opaque('the variable that it sets is known only when it runs')
  }
}

function declare(shell: Shell, args: readonly string[], keepsValue: boolean): void {
  const options = parseLeadingOptions(args)
  if (options.has('-n') && !keepsValue) shell.effects.opaque('it makes one variable stand for another')
  if (options.operands.length === 0 && !options.has('-f -F')) shell.effects.secrets.shown.add('environment')
  const printed = options.has('-p') ? options.operands : []
  for (const secret of printed.flatMap((name) => shell.effects.secrets.inVariable(name)))
    shell.effects.secrets.shown.add(secret)
  // These attributes change every later assignment to the variable.
  if (options.has('-i -l -u -r')) update(shell, { changed: new Set([...shell.state.changed, ANY_VARIABLE]) })
  for (const operand of options.operands) {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(operand) ?? []
    if (name !== undefined && value !== undefined) assign(shell, name, keepsValue ? value : UNKNOWN + value)
    else if (keepsValue && /^\w+$/.test(operand)) shell.effects.variables.add(operand)
    else setUnknown(shell, [operand.replace(/\+?=.*/s, '')])
  }
}

function source(shell: Shell, [file = '', ...args]: readonly string[], input: Input): void {
  if (!isLiteral(file) || /^\/(?:dev|proc)\//.test(file)) {
    shell.effects.opaque('the script that it runs is known only when it runs')
  } else {
    for (const cwd of shell.state.cwds) dispatch(['source', file, ...args], { shell, cwd, input })
  }
  forgetValues(shell)
  // Any script may change directory. Those that set up an environment do not.
  if (!/(?:activate|env(?:\.\w+)?|rc|profile|nvm\.sh)$/.test(file)) update(shell, { cwds: [UNKNOWN] })
}

function opaque(reason: string, when: (arg: string) => boolean): Builtin {
  return (shell: Shell, args: readonly string[]) => {
    if (args.some(when)) shell.effects.opaque(reason)
  }
}

const TABLE: Record<string, Builtin> = {
  cd: (shell, args) => changeDirectory(shell, args, trailOf(shell).stack),
  pushd: pushDirectory,
  popd: popDirectory,
  exit: (shell) => update(shell, { ended: true }),
  'break|continue|return': (shell) => {
    shell.jumps++
  },
  export: (shell, args) => declare(shell, args, true),
  'declare|typeset|local': (shell, args) => declare(shell, args, false),
  readonly: (shell, args) => declare(shell, ['-r', ...args], false),
  read: (shell, args) => {
    const options = parseLeadingOptions(args, '-a -d -i -n -N -p -t -u')
    setUnknown(shell, [...options.operands, ...options.values('-a')])
  },
  'mapfile|readarray': (shell, args) => {
    const options = parseLeadingOptions(args, '-d -n -O -s -u -C -c')
    if (options.has('-C')) shell.effects.opaque('it runs a callback for the lines that it reads')
    setUnknown(shell, options.operands)
  },
  printf: (shell, args) => setUnknown(shell, parseLeadingOptions(args, '-v').values('-v')),
  wait: (shell, args) => setUnknown(shell, parseLeadingOptions(args, '-p').values('-p')),
  getopts: (shell, args) => setUnknown(shell, args.slice(1, 2)),
  unset: (shell, args) => {
    const names = parseLeadingOptions(args).operands
    for (const name of names) checkSubscript(shell, name)
    const functions = [...shell.state.functions].map(
      ([name, body]) => [name, names.includes(name) ? null : body] as const,
    )
    update(shell, { values: new Map(), functions: new Map(functions) })
    for (const name of names.filter((each) => each === 'HOME' || each === 'TMPDIR')) assign(shell, name, UNKNOWN)
  },
  let: (shell, args) => {
    for (const arg of args) checkSubscript(shell, arg)
    forgetValues(shell)
  },
  'test|[': (shell, args) => {
    for (const arg of args) checkSubscript(shell, arg)
    const paths = args.filter((_, at) => /^-[defLrswx]$/.test(args[at - 1] ?? ''))
    for (const path of paths) noteRead(shell, path)
  },
  eval: (shell, args) => {
    if (!args.every(isLiteral)) shell.effects.opaque('the text that it evaluates is known only when it runs')
    shell.source(parseLeadingOptions(args).operands.join(' '))
  },
  'source|.': source,
  trap: (shell, args) => {
    const [action = '-', ...signals] = parseLeadingOptions(args).operands
    if (action === '-' || signals.length === 0) return
    // It runs later, wherever the shell is by then.
    if (shell.effects.facts.contained)
      isolated(shell, () => {
        update(shell, { cwds: [UNKNOWN] })
        shell.source(action)
      })
    else runInNewShell(shell, action, [UNKNOWN])
    if (signals.some((signal) => /^(?:DEBUG|ERR|RETURN)$/i.test(signal))) update(shell, { cwds: [UNKNOWN] })
  },
  alias: opaque('it defines an alias, which changes what later words mean', (arg) => /=/.test(arg) || !isLiteral(arg)),
  'hash|enable': opaque('it changes what a command name means', (arg) => /^-\w*[pfn]/.test(arg)),
  shopt: opaque('it changes how the shell reads paths', (arg) => /^(?:cdable_vars|autocd|lastpipe)$/.test(arg)),
  'command|builtin': (shell, args, input) => {
    const options = parseLeadingOptions(args)
    if (!options.has('-v -V')) runCommand(shell, options.operands, input)
  },
}

const BUILTINS = byName(TABLE)

/** Runs a builtin or a program, in each directory that the shell may be in. */
export function runCommand(shell: Shell, argv: readonly string[], input: Input): void {
  const builtin = BUILTINS.get(argv[0] ?? '')
  shell.spend(argv.length)
  if (builtin) builtin(shell, argv.slice(1), input)
  else for (const cwd of shell.state.cwds) dispatch(argv, { shell, cwd, input })
}
