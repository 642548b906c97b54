import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Edit } from '../../connect/edits.ts'
import { isTracked } from '../../connect/git.ts'
import { settingIn } from '../../connect/read-setting.ts'
import { withAncestors } from '../../facts/real-path.ts'
import { holds, worktreesOf } from '../../facts/repository.ts'
import type { Link, Project } from '../../projects.ts'
import { commonDirEdits, projectsToContain, readOnlyPaths } from '../../sandbox/own-settings.ts'
import { sandboxPolicy } from '../../sandbox/policy.ts'
import { codexHome, PROFILE, SETTINGS } from './sandbox.ts'

const VARIABLES = ['*TOKEN', '*_TOKEN_*', '*SECRET*', '*PASSW*', '*CREDENTIAL*', '*_KEY', '*APIKEY*', '*_KEY_ID']

/** Codex fails on a path whose folder is missing too, when two commands run at once. */
const firstMissing = (path: string): string => withAncestors(path).findLast((each) => !existsSync(each)) ?? path

function editsFor(project: Project): Edit[] {
  const policy = sandboxPolicy({ root: project.root })
  const { writable, unreadable, registries, removed } = policy
  const isOpen = (path: string): boolean => writable.some((each) => holds(each, path))
  const kept = readOnlyPaths(policy, [codexHome()]).filter(isOpen)
  const each = (paths: string[], access: string): object => Object.fromEntries(paths.map((path) => [path, access]))
  const profile = {
    extends: ':workspace',
    filesystem: {
      ...each(writable, 'write'),
      ...each(
        // The folder that holds these settings is about to be made.
        kept.map((path) => (/\/\.codex\/[^/]+$/.test(path) ? dirname(path) : firstMissing(path))),
        'read',
      ),
      ...each(
        unreadable.filter((path) => !isOpen(path) || existsSync(path)),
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
