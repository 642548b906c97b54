import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Edit } from '../../connect/edits.ts'
import { isTracked } from '../../connect/git.ts'
import { settingIn } from '../../connect/read-setting.ts'
import { withAncestors } from '../../facts/real-path.ts'
import { holds, textIn, worktreesOf } from '../../facts/repository.ts'
import type { Link, Project } from '../../projects.ts'
import { commonDirEdits, projectsToContain, readOnlyPaths } from '../../sandbox/own-settings.ts'
import { type Policy, sandboxPolicy } from '../../sandbox/policy.ts'
import { codexHome, hiddenPaths, PROFILE, SETTINGS } from './sandbox.ts'

const VARIABLES = ['*TOKEN', '*_TOKEN_*', '*SECRET*', '*PASSW*', '*CREDENTIAL*', '*_KEY', '*APIKEY*', '*_KEY_ID']

/** They are kept whole, since what is in them comes and goes. */
const RUNNERS_FOLDER = /\/\.(?:claude|codex|cursor|gemini|vscode)$/

/** Codex fails on a path whose folder is missing too, when two commands run at once. */
const firstMissing = (path: string): string => withAncestors(path).findLast((each) => !existsSync(each)) ?? path

const KEPT = '# Here so that it can be kept read-only.'
const isVacant = (file: string): boolean => !existsSync(file) || textIn(file).includes(KEPT)

/**
 * For a path that is missing, each of Codex's processes makes a stand-in and takes it away again, and so they trip one
 * another up: a session may not even start. These stay, and mean nothing to the programs that read them.
 */
function standInFor(path: string, { hooks, included }: Policy['namedByGit']): Edit[] {
  const name = basename(path)
  if (name === 'config.worktree' || (included.includes(path) && isVacant(path)))
    return /^[^#\r\n]/m.test(textIn(path)) ? [] : [{ file: path, lines: [KEPT] }]
  if (name === '.mcp.json')
    return !existsSync(path) || isDeepStrictEqual(settingIn(path), { mcpServers: {} })
      ? [{ file: path, path: ['mcpServers'], value: {} }]
      : []
  const keep = join(path, '.beckon-keep')
  const isFolder = name === 'hooks' || hooks.includes(path) || (RUNNERS_FOLDER.test(path) && name !== '.codex')
  return isFolder && (!existsSync(path) || existsSync(keep)) ? [{ file: keep, text: '' }] : []
}

function editsFor(project: Project): Edit[] {
  const policy = sandboxPolicy({ root: project.root })
  const { writable, registries, removed, namedByGit } = policy
  const isOpen = (path: string): boolean => writable.some((each) => holds(each, path))
  function keptFor(path: string): string {
    if (RUNNERS_FOLDER.test(dirname(path)) && isOpen(dirname(path))) return dirname(path)
    return [...namedByGit.hooks, ...namedByGit.included].includes(path) ? path : firstMissing(path)
  }
  const kept = readOnlyPaths(policy, [codexHome()]).filter(isOpen).map(keptFor)
  // What is read-only moves with the folder above it, unless that has an entry, and so a mount, of its own.
  const above = kept
    .flatMap((path) => withAncestors(dirname(path)))
    .filter((folder) => isOpen(folder))
    .filter((folder) => !kept.some((path) => holds(path, folder)))
  const each = (paths: string[], access: string): object => Object.fromEntries(paths.map((path) => [path, access]))
  const profile = {
    extends: ':workspace',
    filesystem: {
      ...each([...writable, ...above], 'write'),
      ...each(kept, 'read'),
      ...each(
        hiddenPaths(policy).filter((path) => !isOpen(path) || existsSync(path)),
        'deny',
      ),
    },
    // It knows hosts and no ports, so a registry on this machine would open Beckon's port too.
    network: {
      enabled: true,
      domains: each(
        registries
          .map((host) => host.replace(/:\d+$/, ''))
          .filter((host) => !['localhost', '127.0.0.1', '[::1]', new URL(project.url).hostname].includes(host)),
        'allow',
      ),
    },
  }
  // A project's list replaces the user's.
  const own = [settingIn(join(codexHome(), 'config.toml'), 'shell_environment_policy.exclude') ?? []].flat()
  const folders = worktreesOf(project).filter((folder) => !isTracked(folder, SETTINGS))
  return [
    ...commonDirEdits(policy),
    ...[...new Set(kept)].flatMap((path) => standInFor(path, namedByGit)),
    ...folders.flatMap((folder): Edit[] => {
      const file = join(folder, SETTINGS)
      return [
        { file, path: ['default_permissions'], value: PROFILE },
        { file, path: ['features', 'network_proxy'], value: true },
        ...[...own, ...VARIABLES, ...removed].map((item) => ({
          file,
          path: ['shell_environment_policy', 'exclude'],
          item,
        })),
        { file, path: ['permissions', PROFILE], value: profile },
      ]
    }),
  ]
}

export const codexSandboxEdits = (links: Link[]): Edit[] => projectsToContain(links).flatMap(editsFor)
