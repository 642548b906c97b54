import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { shellLine } from '../../core/shell/shell-line.ts'
import { beckonHome } from '../../server/host/home.ts'
import { attempt } from '../facts/real-path.ts'
import { textIn } from '../facts/repository.ts'
import { runningCode } from './policy.ts'

// The line holds only the name of a pass that the hook has saved. So a runner can let it through unasked: a line that
// the model makes up runs nothing.

/** What a contained command may reach beyond the policy. */
export interface Opening {
  root: string
  /** The folder in which the session started. */
  start?: string | undefined
  /** Names, `*.name` or `*`. */
  hosts: string[]
  /** Of this machine. */
  ports: number[]
  /** Beckon's, which is never reached. */
  url: string
}

/** A command that was allowed to leave has no opening. `before` are lines that ready its shell. */
export type Wrapped = { command: string; before?: string | undefined } & (Opening | { root?: undefined })

/** The runner may first wait for its own user. */
const PASS_MS = 86_400_000

export const sandboxFolder = (home: string = beckonHome()): string => join(home, 'sandbox')
export const sandboxCommand = (): string[] => [process.execPath, join(runningCode(), 'bin/beckon.js'), 'sandbox']
export const keeperName = (project: string): string =>
  process.getBuiltinModule('node:crypto').hash('sha256', `${sandboxFolder()}\0${project}`).slice(0, 20)

/** Whether anything of a project, which its cache stands for, still runs in Beckon's sandbox. */
export function isKept(project: string): boolean {
  const sockets = (attempt(() => readdirSync(sandboxFolder())) ?? []).filter((name) => name.endsWith('.socket'))
  // Mostly there is none, and then the hook need not load the hash.
  return sockets.length > 0 && sockets.includes(`${keeperName(project)}.socket`)
}

const passes = (home: string): string => join(sandboxFolder(home), 'passes')

/** Returns its name, and the words that use it. */
function savePass(wrapped: Wrapped, home: string): [pass: string, words: string[]] {
  const pass = crypto.randomUUID()
  mkdirSync(passes(home), { recursive: true, mode: 0o700 })
  writeFileSync(join(passes(home), pass), JSON.stringify(wrapped), { mode: 0o600 })
  return [pass, [...sandboxCommand(), home, pass]]
}

/** The shell line that runs an allowed command where it was allowed to, once. */
export const wrappedLine = (wrapped: Wrapped, home: string = beckonHome()): string =>
  shellLine([...savePass(wrapped, home)[1], wrapped.command])

const scriptOf = (pass: string, home: string): string => join(passes(home), `run-${pass}`)
export const scriptWord = (pass: string, home: string = beckonHome()): string => shellLine([scriptOf(pass, home)])

/** The same through a script whose path is new. Gemini CLI asks about any path that a tool has printed, such as Node's. */
export function scriptLine(wrapped: Wrapped, home: string = beckonHome()): string {
  const [pass, words] = savePass(wrapped, home)
  writeFileSync(scriptOf(pass, home), `#!/bin/sh\nexec ${shellLine(words)} "$1"\n`, { mode: 0o700 })
  return shellLine([scriptOf(pass, home), wrapped.command])
}

/** Uses a pass up, and drops those that were never used. Null unless it was made for this very command. */
export function takePass(pass: string, command: string, home: string): Wrapped | null {
  const names = attempt(() => readdirSync(passes(home))) ?? []
  const saved = names.includes(pass) ? attempt((): Wrapped => JSON.parse(textIn(join(passes(home), pass)))) : null
  for (const name of names) {
    const file = join(passes(home), name)
    attempt(() => (name.replace(/^run-/, '') === pass || statSync(file).mtimeMs < Date.now() - PASS_MS) && rmSync(file))
  }
  return saved?.command === command ? saved : null
}
