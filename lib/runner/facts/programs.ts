import { existsSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { delimiter, isAbsolute, join } from 'node:path'
import { isWithin, normalizePath } from '../../core/scopes/paths.ts'
import { realPath, withAncestors } from './real-path.ts'

const SYSTEM_FOLDER = /^\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?bin$/

/** Where a program is, of those that no sandboxed command in `folder` could have written. Null if there is none. */
export function trustedProgram(name: string, folder: string): string | null {
  const repositories = withAncestors(folder).filter((each) => existsSync(join(each, '.git')))
  const writable = [folder, ...repositories, tmpdir(), '/tmp', join(homedir(), '.cache')]
    .map((each) => normalizePath(realPath(each)))
    .filter((each) => each !== '/')
  const isTrusted = (path: string): boolean =>
    !path.includes('node_modules') && !writable.some((each) => isWithin(each, normalizePath(realPath(path))))
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute)
  // The system's come first, since any other may lie in another project.
  const found = [...folders.filter((each) => SYSTEM_FOLDER.test(each)), ...folders]
    .map((each) => [each, join(each, process.platform === 'win32' ? `${name}.exe` : name)] as const)
    .find((paths) => existsSync(paths[1]) && paths.every(isTrusted))
  return found?.[1] ?? null
}
