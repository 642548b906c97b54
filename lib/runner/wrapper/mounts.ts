import { existsSync, lstatSync, readdirSync, statSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { attempt, realPath, withAncestors } from '../facts/real-path.ts'
import { textIn } from '../facts/repository.ts'
import type { Policy } from '../sandbox/policy.ts'

type Mode = 'writable' | 'read-only' | 'hidden'

export interface Plan {
  modes: Map<string, Mode>
  /** What must not be made inside. Only what exists can be mounted on, so each needs a stand-in. */
  missing: string[]
  /** The symbolic links that lead to what is read-only. No mount can hold a link in place. */
  links: string[]
}

const entriesOf = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? []
const isFolder = (path: string): boolean => attempt(() => statSync(path).isDirectory()) ?? false
const isLink = (path: string): boolean => attempt(() => lstatSync(path).isSymbolicLink()) ?? false

/** A read-only mount does not stop a connection, and whatever listens outside acts with the user's rights. */
function liveSockets(): string[] {
  const paths = textIn('/proc/net/unix').match(/(?<=\d )\/.*/g) ?? []
  const sockets = [...new Set(paths)].filter((path) => attempt(() => statSync(path).isSocket()))
  return ['/run', '/tmp/.X11-unix', `/tmp/tmux-${process.getuid?.()}`, ...sockets]
}

/** Turns the policy into what is mounted where. The deepest mount over a path decides. */
export function planMounts(policy: Policy, home: string, env: NodeJS.ProcessEnv): Plan {
  const modes = new Map<string, Mode>(policy.writable.filter(existsSync).map((path) => [realPath(path), 'writable']))
  const modeOf = (path: string): Mode =>
    modes.get(withAncestors(path).find((each) => modes.has(each)) ?? '') ?? 'read-only'
  const isOpen = (path: string): boolean => modeOf(path) === 'writable'
  if (isOpen(home) && !modes.has(home)) modes.set(home, 'read-only')

  const guarded = [...policy.readOnly, ...policy.neverEmpty]
  const links = [...new Set(guarded.flatMap(withAncestors))].filter((path) => isLink(path) && isOpen(dirname(path)))
  const places = guarded.map((path) => realPath(path)).filter(isOpen)
  for (const path of places.filter(existsSync)) modes.set(path, 'read-only')
  const missing = new Set<string>()
  for (const path of places) {
    const first = withAncestors(path).findLast((each) => !existsSync(each))
    if (!first || !isOpen(first)) continue
    const folder = dirname(first)
    if (policy.writable.includes(folder) || existsSync(join(folder, 'HEAD'))) missing.add(first)
    else {
      // A runner would trip over a stand-in among its settings. So their folder is closed, but for its other folders.
      const others = entriesOf(folder).map((name) => join(folder, name))
      for (const other of others) if (isFolder(other) && !isLink(other) && isOpen(other)) modes.set(other, 'writable')
      modes.set(folder, 'read-only')
    }
  }
  for (const path of missing) modes.set(path, 'read-only')

  const secret = [...policy.unreadable, ...liveSockets()].filter(existsSync).map((path) => realPath(path))
  for (const path of secret.sort()) if (modeOf(path) !== 'hidden') modes.set(path, 'hidden')
  // Nix and fnm keep programs there.
  for (const folder of env.PATH?.split(delimiter) ?? [])
    if (folder.startsWith('/run/') && isFolder(folder) && modeOf(folder) === 'hidden') modes.set(folder, 'read-only')

  // A mount moves with the folder above it, but a folder that is a mount itself cannot be moved.
  for (const folder of [...modes.keys(), ...links].flatMap((path) => withAncestors(dirname(path))))
    if (isOpen(folder)) modes.set(folder, 'writable')
  return { modes, missing: [...missing], links }
}

/** `blank` is an empty file. `ignored` is a folder that git passes over, so that `git clean` does not try to remove it. */
export function mountArguments({ modes }: Plan, { blank, ignored }: { blank: string; ignored: string }): string[] {
  const paths = [...modes.keys()].sort()
  const isHiddenFolder = (path: string): boolean => modes.get(path) === 'hidden' && isFolder(path)
  function mount(path: string): string[] {
    if (modes.get(path) === 'writable') return ['--bind-try', path, path]
    if (isHiddenFolder(path)) return ['--tmpfs', path]
    if (modes.get(path) === 'hidden') return existsSync(path) ? ['--ro-bind', blank, path] : []
    return ['--ro-bind', attempt(() => readdirSync(path).length) === 0 ? ignored : path, path]
  }
  return [...paths.flatMap(mount), ...paths.filter(isHiddenFolder).flatMap((path) => ['--remount-ro', path])]
}
