import { BeckonError } from '../../contract/errors.ts'
import { revealHidden } from '../../core/wording/reveal.ts'

export const EXIT = { failed: 1, usage: 2, refused: 3, unreachable: 4 } as const

/** A failure that the person at the terminal can mend. Its message names the cause and the mend. */
export class CliError extends Error {
  override readonly name: string = 'CliError'
  readonly exitCode: number

  constructor(message: string, exitCode: number = EXIT.failed) {
    super(message)
    this.exitCode = exitCode
  }
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CliError) return error.exitCode
  if (!(error instanceof BeckonError)) return EXIT.failed
  if (error.code === 'unavailable') return EXIT.unreachable
  return error.status === 401 || error.status === 403 ? EXIT.refused : EXIT.failed
}

/** Prints `error` as one line, or whole with `BECKON_DEBUG`, and returns the code to exit with. */
export function reportError(error: unknown): number {
  const message = error instanceof Error ? error.message : String(error)
  console.error(`beckon: ${revealHidden(message.trim().replace(/\s*\n\s*/g, ' '))}`)
  if (process.env.BECKON_DEBUG) console.error(error)
  return exitCodeOf(error)
}
