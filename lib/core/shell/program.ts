import type { Call } from './call.ts'
import { isLiteral } from './marks.ts'
import { parseOptions } from './options.ts'

/** States the effects of one run of a program. Stating none makes it a read. */
export type Program = (call: Call) => void

/** Keys are names separated by `|`. */
export type ProgramTable = Record<string, Program>

export const harmless: Program = () => {}

export const unknownEffects: Program = (call: Call) => call.exec()

export function needs(...scopes: string[]): Program {
  return (call: Call) => {
    for (const scope of scopes) call.need(scope)
  }
}

export const installs = needs('package.install')
export const publishes = needs('release.publish')
export const changesInfra = needs('infra.change')
export const writesDatabase = needs('database.write')

export function namesOf(key: string): string[] {
  return key.split('|').map((name) => name.trim())
}

/** The entries of a table whose keys hold several names, under each name. */
export function byName<Entry>(table: Record<string, Entry>): Map<string, Entry> {
  return new Map(Object.entries(table).flatMap(([key, entry]) => namesOf(key).map((name) => [name, entry])))
}

/** Chooses by whether one of `flags` is given. */
export function byFlag(flags: string, given: Program, otherwise: Program): Program {
  const names = flags.split(' ')
  return (call: Call) => (call.args.some((arg) => names.includes(arg.split('=')[0] ?? '')) ? given : otherwise)(call)
}

/** For a program whose command may stand anywhere among its arguments, as in `mvn clean deploy`. */
export function byWord(word: RegExp, given: Program, otherwise: Program = unknownEffects): Program {
  return (call: Call) => (call.args.some((arg) => word.test(arg)) ? given : otherwise)(call)
}

/** Options that take no value, so that a `--dry-run` after one is not its value. */
const PLAIN_FLAG =
  /^(?:[^-]|-[a-zA-Z]*[qvy]$|--$|[^=]+=|--(?:no-[\w-]+|json|yes|force|quiet|verbose|silent|minify|install|debug|allow-dirty|locked|recursive|delete|all|prod|workspaces?)$)/

/** Whether a flag asks for a dry run, and nothing takes it back. */
export function isDryRun(args: readonly string[]): boolean {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args
  const at = own.findLastIndex((arg) => /^--(?:no-)?dry-?run/i.test(arg))
  return (
    /^--dry-?run(?:=(?:true|client|server))?$/i.test(own[at] ?? '') &&
    PLAIN_FLAG.test(own[at - 1] ?? '--') &&
    !/^(?:false|none)$/.test(own[at + 1] ?? '')
  )
}

/** For a command whose `--dry-run` is known to change nothing. It may still build. */
export function unlessDryRun(program: Program): Program {
  return (call: Call) => (isDryRun(call.args) ? unknownEffects : program)(call)
}

/** An option before the subcommand that is not in `known` may take the subcommand for its value, or change all else. */
export function withKnownOptions(flags: string, valued: string, table: ProgramTable, otherwise?: Program): Program {
  const known = `${flags} ${valued} -h --help --version`.split(/\s+/)
  const program = subcommands(valued, table, otherwise)
  return (call: Call) => {
    const leading = call.args.slice(0, parseOptions(call.args, valued).positions[0] ?? 0)
    const isKnown = (arg: string): boolean =>
      known.includes(arg.split('=')[0] ?? '') || (arg[1] !== '-' && known.includes(arg.slice(0, 2)))
    if (leading.some((arg) => arg.startsWith('-') && !isKnown(arg)))
      call.opaque('an option before its subcommand is not known')
    program(call)
  }
}

export interface ReaderSpec {
  /** Options that take a value, besides those below. */
  valued?: string
  /** Options whose value is a file read, a file written, or a command run. */
  reads?: string
  writes?: string
  runs?: string
  /** Flags with which the program's effects are unknown. */
  unsafe?: string
  /** The first operand is a pattern, not a path, unless one of these options is given. */
  patternUnless?: string
  /** With no path it reads the working directory. */
  readsCwd?: boolean
  /** It shows none of the text of its files. */
  lists?: boolean
}

/** A program that only reads its operands, but for the options in `spec`. */
export function reader(spec: ReaderSpec = {}): Program {
  const { valued = '', reads = '', writes = '', runs = '', unsafe = '', patternUnless } = spec
  const allValued = `${valued} ${reads} ${`${writes} ${runs}`.replace(/--\S+/g, '$&*')}`
  return (call: Call) => {
    const options = parseOptions(call.args, allValued)
    const paths = options.operands.slice(patternUnless === undefined || options.has(patternUnless) ? 0 : 1)
    call[spec.lists ? 'list' : 'read'](paths.length === 0 && spec.readsCwd ? ['.'] : paths)
    call.read(options.values(reads))
    call.output(options.values(writes))
    for (const command of options.values(runs)) call.script(command)
    if (options.has(unsafe) || options.has(runs)) call.exec()
  }
}

/**
 * A program with subcommands. A key is one or more words (`release create`), of which `*` matches any; the first
 * key to match wins, and its entry gets the arguments that follow. `valued` lists options that take a value.
 */
export function subcommands(valued: string, table: ProgramTable, otherwise: Program = unknownEffects): Program {
  const entries = Object.entries(table).flatMap(([key, program]) =>
    namesOf(key).map((name) => ({ words: name.split(' '), program })),
  )
  return (call: Call) => {
    const args = call.args[0]?.startsWith('+') ? call.args.slice(1) : call.args
    const { operands, positions } = parseOptions(args, valued)
    let isFound = false
    for (let first = 0; first < operands.length; first++) {
      const [word = '', next = ''] = operands.slice(first, first + 2)
      const entry = entries.find(({ words }) =>
        words.every((each, at) => each === operands[first + at] || (each === '*' && first + at < operands.length)),
      )
      const needsNext = !entry && entries.some(({ words }) => words[0] === word)
      if (!isLiteral(word) || (needsNext && !isLiteral(next))) {
        return isFound ? undefined : call.opaque('its subcommand is known only when it runs')
      }
      // After an option that the table does not know, this word may be that option's value.
      const mayBeValue = /^-[^=]+$/.test(args[(positions[first] as number) - 1] ?? '') && first + 1 < operands.length
      if (entry && !(mayBeValue && entry.program === harmless)) {
        if (first > 0 && entry.program === harmless) break
        entry.program(call.withArgs(args.slice((positions[first + entry.words.length - 1] as number) + 1)))
        if (!mayBeValue) return
        isFound = true
      }
      if (!mayBeValue) break
    }
    if (!isFound) otherwise(call)
  }
}
