import { homedir } from 'node:os'
import { join } from 'node:path'
import { isPlainWord, shellLine } from '../../core/shell/shell-line.ts'
import { beckonHome } from '../../server/host/home.ts'
import type { RunnerName } from '../agents/names.ts'

/** How a runner starts Beckon's parts for one project. It holds no key. */
export interface Launch {
  hook: string
  /** The hook before a call. Should Node or Beckon have moved, the shell's exit code still blocks. */
  gateHook: string
  timeoutSeconds: number
  mcp: { command: string; args: string[]; env?: Record<string, string> }
}

/** Between the end of the hook's wait and the runner's own timeout. */
const SPARE_SECONDS = 60
const WINDOWS = process.platform === 'win32'

const windowsLine = (words: string[]): string => words.map((word) => (isPlainWord(word) ? word : `"${word}"`)).join(' ')

export function launchFor(runner: RunnerName, root: string, bin: string, waitSeconds: number): Launch {
  const home = beckonHome() === join(homedir(), '.beckon') ? undefined : beckonHome()
  const flags = ['--wait', String(waitSeconds), '--project', root, ...(home ? ['--home', home] : [])]
  const hook = (WINDOWS ? windowsLine : shellLine)([process.execPath, bin, 'hook', runner, ...flags])
  return {
    hook,
    gateHook: WINDOWS ? hook : `${hook} || exit 2`,
    timeoutSeconds: waitSeconds + SPARE_SECONDS,
    mcp: {
      command: process.execPath,
      args: [bin, 'mcp', '--project', root, '--runner', runner],
      ...(home && { env: { BECKON_HOME: home } }),
    },
  }
}
