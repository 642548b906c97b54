import { reportError } from '../server/host/cli-error.ts'

/** Supervisors commonly allow 5 s or more. What was acknowledged is committed, so leaving early loses nothing. */
const STOP_LIMIT_MS = 4000
const PARENT_CHECK_MS = 250
const parent = process.ppid

/** `npm start` passes a signal to its shell, and Debian's dies of it without passing it on. */
function stopWithNpmShell(stop: () => void): void {
  if (!process.env.npm_lifecycle_script?.startsWith('node bin/beckon.js')) return
  setInterval(() => process.ppid !== parent && stop(), PARENT_CHECK_MS).unref()
}

/** Runs `stop` and exits at Ctrl+C or SIGTERM. */
export function stopOnSignal(stop: () => Promise<void>): void {
  let stopping = false
  const onSignal = (): void => {
    // Ctrl+C under `npm start` arrives twice: from the terminal and from npm.
    if (stopping) return
    stopping = true
    setTimeout(() => process.exit(0), STOP_LIMIT_MS)
    stop().then(
      () => process.exit(0),
      (error: unknown) => process.exit(reportError(error)),
    )
  }
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal)
  stopWithNpmShell(onSignal)
}
