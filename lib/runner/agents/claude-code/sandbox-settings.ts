import { relative } from 'node:path'
import { objectOf } from '../../../contract/json.ts'
import type { Edit } from '../../connect/edits.ts'
import { holds, worktreesOf } from '../../facts/repository.ts'
import type { Link, Project } from '../../projects.ts'
import { commonDirEdits, projectsToContain, readOnlyPaths } from '../../sandbox/own-settings.ts'
import { isRemoved, sandboxPolicy } from '../../sandbox/policy.ts'
import { localSettings, Settings } from './sandbox.ts'

/** Variables can be removed only by name, and a session may have some that `connect` did not. */
const USUAL_VARIABLES = `ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_MESSAGING_TOKEN
  OPENAI_API_KEY GITHUB_TOKEN GH_TOKEN NPM_TOKEN AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN BECKON_KEY
  BECKON_TOKEN SSH_AUTH_SOCK DBUS_SESSION_BUS_ADDRESS TMUX`.split(/\s+/)

function editsFor(project: Project): Edit[] {
  const { root, git, url } = project
  const policy = sandboxPolicy({ root })
  const readOnly = readOnlyPaths(policy, [])
  const earlier = new Settings(project, root)
    .list('sandbox.credentials.envVars')
    .flatMap((entry) => (objectOf(entry).mode === 'deny' ? String(objectOf(entry).name) : []))
  const names = new Set([...USUAL_VARIABLES, ...earlier.filter((name) => isRemoved(name)), ...policy.removed])
  // A relative path is taken from the folder in which a session starts, so these hold in worktrees yet to be made.
  const anywhere = readOnly
    .filter((path) => holds(root, path))
    .map((path) => `./${relative(root, path)}`)
    .filter((path) => /^\.\/\.(?!git\b)[^/]*(?:\/[^/]+)?$/.test(path))
  const { hostname, port } = new URL(url)
  const onMac = process.platform === 'darwin'
  const values = { enabled: true, failIfUnavailable: true, ...(onMac && { 'network.allowLocalBinding': true }) }
  const lists = {
    'filesystem.allowWrite': policy.writable,
    'filesystem.denyWrite': [...anywhere, ...readOnly],
    'filesystem.denyRead': policy.unreadable,
    'credentials.envVars': [...names].map((name) => ({ name, mode: 'deny' })),
    'network.allowedDomains': policy.registries,
    'network.deniedDomains': port
      ? [...new Set([hostname, 'localhost', '127.0.0.1'])].map((host) => `${host}:${port}`)
      : [],
  }
  const pathOf = (name: string): string[] => ['sandbox', ...name.split('.')]
  const files = (root === git ? worktreesOf(project) : [root]).map(localSettings)
  return [
    ...commonDirEdits(policy),
    ...files.flatMap((file) => [
      ...Object.entries(values).map(([name, value]) => ({ file, path: pathOf(name), value })),
      ...Object.entries(lists).flatMap(([name, items]) => items.map((item) => ({ file, path: pathOf(name), item }))),
    ]),
  ]
}

export const claudeSandboxEdits = (links: Link[]): Edit[] => projectsToContain(links).flatMap(editsFor)
