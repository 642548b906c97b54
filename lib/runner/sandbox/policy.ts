import { homedir, tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { CREDENTIAL_STORES, isCredentialName, PERSONAL_STORES } from '../../core/scopes/credentials.ts'
import { sessionRoot } from '../../core/scopes/paths.ts'
import { beckonHome } from '../../server/host/home.ts'
import { KNOWN_RUNNERS } from '../agents/names.ts'
import { realPath } from '../facts/real-path.ts'
import { confirmedRepository, gitFoldersIn, holds, pointerTo, textIn } from '../facts/repository.ts'
import { nameFor } from '../name-for.ts'
import { npmRegistries, registriesFor } from './registries.ts'

/** What every sandbox must hold a program to. Paths are absolute, have no globs, and need not exist. */
export interface Policy {
  /** The project's worktrees and git folder, the temporary folder, and `cache`. Nothing else is. */
  writable: string[]
  /** The project's own caches. A cache that is shared would hand code to programs outside. */
  cache: string
  unreadable: string[]
  /** What decides which programs run outside. These may not be changed, made, or moved with a folder above them. */
  readOnly: string[]
  /** Read-only too, but git fails on an empty stand-in for one. */
  neverEmpty: string[]
  /** Those of `readOnly` that git's settings name in place of its own: folders of hooks, and files of settings. */
  namedByGit: { hooks: string[]; included: string[] }
  /** Variables to set. */
  variables: Record<string, string>
  /** Variables to remove, of those that are set now. */
  removed: string[]
  /** Each a `host` or `host:port`, reached for downloads. */
  registries: string[]
}

export interface PolicyPlace {
  /** A worktree of the project, or a folder that is no repository. */
  root: string
  /** The folder in which the session started, from which a runner reads settings too. */
  start?: string | undefined
  /** The folder of Beckon's package, if not the one that is running. */
  code?: string
  /** Beckon's data folder, if `BECKON_DATA_DIR` and its home do not say. */
  dataFolder?: string | undefined
  env?: NodeJS.ProcessEnv
}

/** Each variable with its folder in the project's cache. */
const CACHES = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  npm_package_config_node_gyp_devdir: 'node-gyp',
  pnpm_config_store_dir: 'pnpm',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-berry',
  COREPACK_HOME: 'corepack',
  BUN_INSTALL_CACHE_DIR: 'bun',
  DENO_DIR: 'deno',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  UV_TOOL_DIR: 'uv-tools',
  POETRY_CACHE_DIR: 'poetry',
  CARGO_HOME: 'cargo',
  GOCACHE: 'go-build',
  GOPATH: 'go',
  GOMODCACHE: 'go/pkg/mod',
  GRADLE_USER_HOME: 'gradle',
  NUGET_PACKAGES: 'nuget',
  COMPOSER_CACHE_DIR: 'composer',
  CCACHE_DIR: 'ccache',
}
/** They lead to programs outside that act for whoever connects. */
const AGENT_VARIABLES = ['SSH_AUTH_SOCK', 'GPG_AGENT_INFO', 'DBUS_SESSION_BUS_ADDRESS', 'DOCKER_HOST', 'TMUX']
const AGENT_SOCKETS = ['/var/run/docker.sock', '/run/podman', '/run/containerd', '/run/dbus']
/** What only root could read. */
const SYSTEM_SECRETS = process.getuid?.() === 0 ? ['/etc/shadow', '/etc/gshadow', '/etc/ssl/private'] : []
/** Variables that move a credential store. */
const STORE_VARIABLES = `KUBECONFIG GNUPGHOME GH_CONFIG_DIR CLOUDSDK_CONFIG AZURE_CONFIG_DIR NETRC PGPASSFILE
  AWS_SHARED_CREDENTIALS_FILE GOOGLE_APPLICATION_CREDENTIALS NPM_CONFIG_USERCONFIG`.split(/\s+/)
/** A password in an address, unless that is of a service on this machine, such as the database of a project's tests. */
const HAS_PASSWORD = /:\/\/[^\s/:@]*:[^\s/@]+@(?!(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$))/

/** Whether a variable is kept from a contained program. */
export const isRemoved = (name: string, value = ''): boolean =>
  isCredentialName(name) || AGENT_VARIABLES.includes(name) || (HAS_PASSWORD.test(value) && !/_proxy$/i.test(name))

/**
 * In a project. A subagent, a skill or a command can bring hooks and MCP servers of its own. Gemini CLI takes variables,
 * its own home among them, from an env file in its folder.
 */
const SETTINGS = [
  ...KNOWN_RUNNERS.flatMap(({ folder, settings }) => settings.map((name) => `${folder}/${name}`)),
  ...['.mcp.json', '.vscode/mcp.json', '.gemini/.env'],
  ...['.claude/agents', '.claude/skills', '.claude/commands', '.codex/agents', '.gemini/agents'],
].filter((name) => !name.includes('*'))

function gitSettings(git: string | null): Pick<Policy, 'readOnly' | 'neverEmpty'> {
  const gitFolders = git ? gitFoldersIn(git) : []
  const inEach = (folders: string[], names: string[]): string[] =>
    folders.flatMap((folder) => names.map((name) => join(folder, name)))
  const linked = gitFolders.filter((folder) => /[/\\]worktrees[/\\][^/\\]+$/.test(folder))
  const whole = gitFolders.filter((folder) => !linked.includes(folder))
  return {
    readOnly: [
      ...gitFolders.flatMap((folder) => pointerTo(folder) ?? []),
      ...inEach(whole, ['hooks', 'config', 'config.worktree']),
      ...inEach(linked, ['commondir', 'gitdir', 'config.worktree']),
    ],
    // With this file, git would take its hooks and settings from any other folder.
    neverEmpty: inEach(whole, ['commondir']),
  }
}

function namedByGit(git: string | null, worktrees: string[], home: string): Policy['namedByGit'] {
  if (!git) return { hooks: [], included: [] }
  const named = (file: string, name: string): string[] =>
    [...textIn(file).matchAll(new RegExp(`^\\s*${name}\\s*=\\s*"?([^"#;\\n]*[^"#;\\s])`, 'gim'))].map(([, path = '']) =>
      path.replace(/^~(?=\/)/, () => home),
    )
  const own = join(git, 'config')
  const included = named(own, 'path').map((path) => resolve(git, path))
  const hooks = [own, ...included, join(home, '.gitconfig')].flatMap((file) => named(file, 'hooksPath'))
  const isInside = (path: string): boolean =>
    !worktrees.includes(path) && worktrees.some((folder) => holds(folder, path))
  return {
    hooks: worktrees.flatMap((folder) => hooks.map((path) => resolve(folder, path))).filter(isInside),
    included: included.filter(isInside),
  }
}

function unreadable(home: string, env: NodeJS.ProcessEnv, dataFolder: string | undefined): string[] {
  const stores = [...CREDENTIAL_STORES, ...PERSONAL_STORES]
  const moved = (prefix: string, folder: string | undefined): string[] =>
    stores.flatMap((store) => (folder && store.startsWith(prefix) ? join(folder, store.slice(prefix.length)) : []))
  return [
    ...[beckonHome(env), join(home, '.beckon'), env.BECKON_DATA_DIR, dataFolder],
    ...moved('', home),
    ...SYSTEM_SECRETS,
    ...moved('.config/', env.XDG_CONFIG_HOME),
    ...KNOWN_RUNNERS.flatMap(({ folder, folderVariable = '', homeVariable = '' }) =>
      moved(`${folder}/`, env[folderVariable] || (env[homeVariable] && join(env[homeVariable], folder))),
    ),
    ...STORE_VARIABLES.flatMap((name) => env[name]?.split(':')),
    ...[...AGENT_SOCKETS, env.SSH_AUTH_SOCK, env.XDG_RUNTIME_DIR && join(env.XDG_RUNTIME_DIR, 'bus')],
  ].flatMap((path) => (path && path !== '/dev/null' ? resolve(path) : []))
}

/** Every part of Beckon starts from `bin/beckon.js`. */
export const runningCode = (): string => resolve(realPath(process.argv[1] ?? ''), '../..')

const unique = (paths: string[]): string[] => [...new Set(paths)]

/** It reads a few small files, and starts no process. */
export function sandboxPolicy(place: PolicyPlace): Policy {
  const { root, start, code = runningCode(), dataFolder, env = process.env } = place
  const home = realPath(env.HOME || homedir())
  const repository = confirmedRepository(realPath(root))
  // A home folder may be a repository too, and is never opened whole.
  const isProject = (folder: string): boolean => !holds(folder, home) && sessionRoot(folder) !== null
  const worktrees = repository.worktrees.filter(isProject)
  const project = worktrees.length > 0 ? [...worktrees, repository.git ?? []].flat() : [realPath(root)]
  const [main = root] = project
  const cache = join(home, '.cache/beckon', `${basename(main).replace(/[^\w.-]+/g, '-')}-${nameFor(main)}`)
  // A project's env file may have set TMPDIR.
  const temporary = [realPath(env.TMPDIR || tmpdir())].filter(isProject).concat(realPath('/tmp'))
  const git = gitSettings(repository.git)
  const named = namedByGit(repository.git, worktrees, home)
  // A checkout of Beckon that gates itself keeps its sources open.
  const ownCode = worktrees.includes(realPath(code)) ? ['bin', 'dist'].map((name) => join(code, name)) : [code]
  const started = start && worktrees.some((folder) => holds(folder, start)) ? [start] : []
  return {
    writable: unique([...project.filter(isProject), ...started, ...temporary, cache]),
    cache,
    unreadable: unique(unreadable(home, env, dataFolder)),
    readOnly: unique([
      ...[...worktrees, realPath(root), ...started].flatMap((folder) => SETTINGS.map((name) => join(folder, name))),
      ...git.readOnly,
      ...named.included,
      ...named.hooks,
      ...[...ownCode, process.execPath].map((path) => realPath(path)),
    ]),
    neverEmpty: git.neverEmpty,
    namedByGit: named,
    variables: {
      ...Object.fromEntries(Object.entries(CACHES).map(([name, folder]) => [name, join(cache, folder)])),
      MAVEN_OPTS: `${env.MAVEN_OPTS ?? ''} -Dmaven.repo.local=${join(cache, 'maven')}`.trim(),
      // Browsers that are installed already stay in reach, to be read.
      PLAYWRIGHT_BROWSERS_PATH:
        env.PLAYWRIGHT_BROWSERS_PATH ??
        join(home, process.platform === 'darwin' ? 'Library/Caches' : '.cache', 'ms-playwright'),
      ...npmRegistries(home, env),
    },
    removed: Object.keys(env).filter((name) => isRemoved(name, env[name])),
    registries: registriesFor(home, env),
  }
}
