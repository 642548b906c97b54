import { spawnSync } from 'node:child_process'

/** A repository's settings can name programs, and the hook runs outside every sandbox. */
const RUN_NOTHING = ['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'protocol.allow=never']

/** What git prints, or null if it fails. */
export function git(folder: string, args: string[]): string | null {
  const settings = RUN_NOTHING.flatMap((setting) => ['-c', setting])
  const options = { cwd: folder, encoding: 'utf8', timeout: 5000, maxBuffer: Number.POSITIVE_INFINITY } as const
  const { status, stdout } = spawnSync('git', ['--no-optional-locks', ...settings, ...args], options)
  return status === 0 ? stdout : null
}
