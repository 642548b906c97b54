import { BeckonError } from '../contract/errors.ts'
import { revealHidden } from '../core/wording/reveal.ts'
import { CliError, EXIT } from './cli-error.ts'

export { CliError, EXIT }

function exitCodeOf(error: unknown): number {
  if (error instanceof CliError) return error.exitCode
  if (!(error instanceof BeckonError)) return EXIT.failed
  if (error.code === 'unavailable') return EXIT.unreachable
  return error.status === 401 || error.status === 403 ? EXIT.refused : EXIT.failed
}

/** Prints `error` as one line, or whole with `BECKON_DEBUG`, and returns the code to exit with. */
export function reportError(error: unknown): number {
  const message = error instanceof Error ? error.message : String(error)
  console.error(
    `beckon: ${revealHidden(
      message
        .trim()
        .split(/\s*\n\s*/)
        .join(' '),
    )}`,
  )
  if (process.env.BECKON_DEBUG) console.error(error)
  return exitCodeOf(error)
}
