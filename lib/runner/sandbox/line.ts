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
  /** Names, `*.name` or `*`. */
  hosts: string[]
  /** Of this machine. */
  ports: number[]
  /** Beckon's, which is never reached. */
  url: string
}

/** A command that was allowed to leave has no opening. */
export type Wrapped = { command: string } & (Opening | { root?: undefined })

/** The runner may first wait for its own user. */
const PASS_MS = 86_400_000

export const sandboxFolder = (home: string = beckonHome()): string => join(home, 'sandbox')
export const sandboxCommand = (): string[] => [process.execPath, join(runningCode(), 'bin/beckon.js'), 'sandbox']
const passes = (home: string): string => join(sandboxFolder(home), 'passes')

/** The shell line that runs an allowed command where it was allowed to, once. */
export function wrappedLine(wrapped: Wrapped, home: string = beckonHome()): string {
  const pass = crypto.randomUUID()
  mkdirSync(passes(home), { recursive: true, mode: 0o700 })
  writeFileSync(join(passes(home), pass), JSON.stringify(wrapped), { mode: 0o600 })
  return shellLine([...sandboxCommand(), home, pass, wrapped.command])
}

const WORD = String.raw`(?:[\w@+=:,./-]+|'[^']*'(?:\\''[^']*')*)`
const LINE = new RegExp(`^${WORD} ${WORD} sandbox ${WORD} [\\da-f-]{36} (${WORD})$`)

/** The command in such a line, for a runner's events after the call. The model can write one too. */
export function unwrapped(line: string): string | null {
  const word = LINE.exec(line)?.[1]
  return word?.startsWith("'") ? word.slice(1, -1).replaceAll("'\\''", "'") : (word ?? null)
}

/** Uses a pass up, and drops those that were never used. Null unless it was made for this very command. */
export function takePass(pass: string, command: string, home: string): Wrapped | null {
  const names = attempt(() => readdirSync(passes(home))) ?? []
  const saved = names.includes(pass) ? attempt((): Wrapped => JSON.parse(textIn(join(passes(home), pass)))) : null
  for (const name of names) {
    const file = join(passes(home), name)
    attempt(() => (name === pass || statSync(file).mtimeMs < Date.now() - PASS_MS) && rmSync(file))
  }
  return saved?.command === command ? saved : null
}
