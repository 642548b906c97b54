import type { SyntaxNode } from 'unbash'
import { type Effects, joinPath } from './effects.ts'
import { UNKNOWN } from './marks.ts'

/** Where `cd -` and `popd` lead back to. Each entry holds every directory that it may be. */
export interface Trail {
  readonly previous: readonly string[]
  /** What `pushd` has added in this script, the newest last. */
  readonly stack: readonly (readonly string[])[]
}

/** What is known of the shell at one point of a script. */
export interface State {
  /** Every directory that it may be in. */
  readonly cwds: readonly string[]
  readonly trail: Trail | null
  /** Variables whose value is certain. */
  readonly values: ReadonlyMap<string, string>
  /** Variables that may have been set, of those that change how later commands behave. */
  readonly changed: ReadonlySet<string>
  /** Null for a function that may or may not be defined. */
  readonly functions: ReadonlyMap<string, SyntaxNode | null>
  /** After `exit`: what follows still counts, but this branch does not decide where it runs. */
  readonly ended: boolean
}

/** A command's standard input. */
export interface Input {
  /** The text of a here-document or here-string. */
  readonly text?: string
  readonly piped?: boolean
  /** The paths, or globs, that the stage before prints. */
  readonly paths?: readonly string[] | undefined
  readonly fromFile?: boolean
}

/** One analysis in progress. */
export interface Shell {
  state: State
  /** How many `break`, `continue` and `return` commands have been met. */
  jumps: number
  effects: Effects
  walk(node: SyntaxNode, input?: Input): void
  /** Parses and walks a script in the current state. */
  source(script: string): void
  /** Counts work, and ends the analysis when there has been too much. */
  spend(units: number): void
}

const MAX_DIRECTORIES = 8

export function initialState(cwd: string): State {
  return { cwds: [cwd], trail: null, values: new Map(), changed: new Set(), functions: new Map(), ended: false }
}

/** What holds after either of two branches. */
export function merge(a: State, b: State): State {
  if (a === b) return a
  if (a.ended !== b.ended) return a.ended ? b : a
  const cwds = [...new Set([...a.cwds, ...b.cwds])]
  const functions = [...a.functions, ...b.functions].map(
    ([name, body]) => [name, a.functions.get(name) === b.functions.get(name) ? body : null] as const,
  )
  return {
    cwds: cwds.length > MAX_DIRECTORIES ? [UNKNOWN] : cwds,
    trail: a.trail === b.trail ? a.trail : null,
    values: new Map([...a.values].filter(([name, value]) => b.values.get(name) === value)),
    changed: new Set([...a.changed, ...b.changed]),
    functions: new Map(functions),
    ended: a.ended,
  }
}

/** A change of directory that gives no trail loses the one that was known. */
export function update(shell: Shell, change: Partial<State>): void {
  shell.state = { ...shell.state, ...(change.cwds && { trail: null }), ...change }
}

/** Runs `body` as a subshell would: its effects count, and its changes of state end with it. */
export function isolated(shell: Shell, body: () => void): void {
  const before = shell.state
  body()
  shell.state = before
}

/** Analyses a script that a new shell runs in `cwd`. Which variables and functions it inherits is not tracked. */
export function runInNewShell(shell: Shell, script: string, cwds: readonly string[]): void {
  isolated(shell, () => {
    const functions = new Map([...shell.state.functions.keys()].map((name) => [name, null]))
    update(shell, { cwds, values: new Map(), functions })
    shell.source(script)
  })
}

export function noteRead(shell: Shell, path: string): void {
  for (const cwd of shell.state.cwds) {
    shell.spend(cwd.length + 50)
    shell.effects.list(joinPath(cwd, path))
  }
}
