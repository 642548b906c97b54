import { accessSync, constants } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import { attempt, realPath } from '../facts/real-path.ts'
import { confirmedRepository, holds, isTooWide } from '../facts/repository.ts'

/** What all of a project's commands share: one loopback, and one list of processes. Nothing of theirs runs in it. */
export const SHARED = '--unshare-user --unshare-net --unshare-pid --dev-bind / / --proc /proc'.split(' ')
/** What each command starts from. Root keeps no capability, and /proc is read-only with all the rest. */
export const CLOSED = `--unshare-user --unshare-ipc --unshare-uts --unshare-cgroup-try --cap-drop ALL --new-session
  --ro-bind / / --dev /dev`.split(/\s+/)

/** For what runs outside on the sandbox's behalf. */
export const BARE: NodeJS.ProcessEnv = { NODE_ENV: 'production' }

export const isRoot = (): boolean => process.getuid?.() === 0

export interface Programs {
  bwrap: string
  nsenter: string
}

/** They run outside, so they are never taken from the project. */
export function sandboxPrograms(root: string): Partial<Programs & { socat: string }> {
  const project = confirmedRepository(realPath(root)).worktrees.filter((folder) => !isTooWide(folder))
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes('/node_modules/'))
    .filter((folder) => !project.some((each) => holds(each, folder) || holds(each, realPath(folder))))
  const find = (name: string): string | undefined =>
    folders.map((folder) => join(folder, name)).find((file) => attempt(() => accessSync(file, constants.X_OK)) !== null)
  return { bwrap: find('bwrap'), nsenter: find('nsenter'), socat: find('socat') }
}

function findProblem(root: string): string | null {
  if (process.platform !== 'linux')
    return 'Beckon’s own sandbox needs Linux. Use a runner that has a sandbox, or work in a Linux machine or WSL 2.'
  const { bwrap, nsenter } = sandboxPrograms(root)
  if (!bwrap) return 'bubblewrap is not installed. Install it, as with "sudo apt install bubblewrap".'
  if (!nsenter) return 'nsenter is not installed. Install it, as with "sudo apt install util-linux".'
  if (isRoot() && !['x64', 'arm64'].includes(process.arch))
    return 'Root cannot be contained on this kind of processor. Work as an ordinary user.'
  const { status, stderr, error } = process
    .getBuiltinModule('node:child_process')
    .spawnSync(bwrap, [...SHARED, bwrap, ...CLOSED, '/bin/sh', '-c', ':'], { env: BARE, cwd: '/', timeout: 10_000 })
  if (status === 0) return null
  const why = error?.message ?? (String(stderr).trim().split('\n')[0] || `exit code ${status}`)
  return `bubblewrap cannot start (${why}). It needs user namespaces: on Ubuntu, allow them to bwrap in an AppArmor profile, and in a container, in the container’s settings.`
}

let problem: string | null | undefined

/** Why no sandbox can start here, and how to get one. Null if one has just started. */
export function sandboxProblem(root: string = process.cwd()): string | null {
  if (problem === undefined) problem = findProblem(root)
  return problem
}
