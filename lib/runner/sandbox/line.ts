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

export interface Wrapped extends Opening {
  command: string
}

/** The runner may first wait for its own user. */
const PASS_MS = 86_400_000

export const sandboxFolder = (): string => join(beckonHome(), 'sandbox')
export const sandboxCommand = (): string[] => [process.execPath, join(runningCode(), 'bin/beckon.js'), 'sandbox']
const passes = (): string => join(sandboxFolder(), 'passes')

/** The shell line that runs an allowed command in the sandbox, once. */
export function wrappedLine(wrapped: Wrapped): string {
  const pass = crypto.randomUUID()
  mkdirSync(passes(), { recursive: true, mode: 0o700 })
  writeFileSync(join(passes(), pass), JSON.stringify(wrapped), { mode: 0o600 })
  return shellLine([...sandboxCommand(), beckonHome(), pass, wrapped.command])
}

const WORD = String.raw`(?:[\w@+=:,./-]+|'[^']*'(?:\\''[^']*')*)`
const LINE = new RegExp(`^${WORD} ${WORD} sandbox ${WORD} [\\da-f-]{36} (${WORD})$`)

/** The command in such a line, for a runner's events after the call. The model can write one too. */
export function unwrapped(line: string): string | null {
  const word = LINE.exec(line)?.[1]
  return word?.startsWith("'") ? word.slice(1, -1).replaceAll("'\\''", "'") : (word ?? null)
}

/** Uses a pass up, and drops those that were never used. Null unless it was made for this very command. */
export function takePass(pass: string, command: string): Wrapped | null {
  const names = attempt(() => readdirSync(passes())) ?? []
  const saved = names.includes(pass) ? attempt((): Wrapped => JSON.parse(textIn(join(passes(), pass)))) : null
  for (const name of names) {
    const file = join(passes(), name)
    attempt(() => (name === pass || statSync(file).mtimeMs < Date.now() - PASS_MS) && rmSync(file))
  }
  return saved?.command === command ? saved : null
}
