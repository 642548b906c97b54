import { dirname, join } from 'node:path'
import { isPlainWord, shellLine } from '../../core/shell/shell-line.ts'
import { beckonHome } from '../../server/host/home.ts'
import type { RunnerName } from '../agents/names.ts'
import { SETUPS } from '../agents/setups.ts'
import { ownCommand } from '../own-command.ts'
import type { Link } from '../projects.ts'
import type { Edit } from './edits.ts'
import { launcherScript } from './launcher.ts'

/** How a runner starts Beckon's parts. It holds no key. */
export interface Launch {
  script: Edit[]
  hook: string
  /** The hook before a call. Should it not start at all, the shell's exit code still blocks. */
  gateHook: string
  timeoutSeconds: number
  /** What the terminal shows while a call waits. */
  status: string
  mcp: { command: string; args: string[]; env?: Record<string, string> }
}

/** Between the end of the hook's wait and the runner's own timeout. */
const SPARE_SECONDS = 60

const windowsLine = (words: string[]): string => words.map((word) => (isPlainWord(word) ? word : `"${word}"`)).join(' ')

/** Among the runner's guarded settings, where it outlives both the package and Beckon's home. */
export const launcherIn = (folder: string): string => join(folder, 'hooks/beckon.sh')

export function launchFor(runner: RunnerName, hooksFile: string, links: Link[]): Launch {
  const wait = Math.max(...links.map((link) => link.wait ?? 0))
  const timeoutSeconds = wait + SPARE_SECONDS
  const inboxes = [...new Set(links.flatMap(({ url }) => url || []))]
  const status = `Waiting for Beckon ${inboxes.join(' or ')}`.trim()
  const hookArgs = ['hook', runner, '--connected', '--wait', String(wait)]
  const mcpArgs = ['mcp', '--connected', '--runner', runner, ...(SETUPS[runner].mcpArgs ?? [])]
  if (process.platform === 'win32') {
    const hook = windowsLine([process.execPath, ownCommand(), ...hookArgs, '--home', beckonHome()])
    const mcp = { command: process.execPath, args: [ownCommand(), ...mcpArgs], env: { BECKON_HOME: beckonHome() } }
    return { script: [], hook, gateHook: hook, timeoutSeconds, status, mcp }
  }
  const file = launcherIn(dirname(hooksFile))
  const hook = shellLine(['/bin/sh', file, ...hookArgs])
  return {
    script: [{ file, text: launcherScript(runner, hooksFile, links) }],
    hook,
    gateHook: `${hook} || exit 2`,
    timeoutSeconds,
    status,
    mcp: { command: '/bin/sh', args: [file, ...mcpArgs] },
  }
}
