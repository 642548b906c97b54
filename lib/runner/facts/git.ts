import { spawnSync } from 'node:child_process'
import { trustedProgram } from './programs.ts'

// A repository's settings can name programs, a sandboxed command can make a repository, and the hook runs outside.

const RUN_NOTHING = [
  'core.fsmonitor=',
  'core.hooksPath=/dev/null',
  'core.alternateRefsCommand=exit',
  'diff.submodule=short',
  'log.diffMerges=separate',
  'log.showSignature=false',
  ...['gpg', 'gpg.x509', 'gpg.ssh'].map((section) => `${section}.program=/dev/null`),
].flatMap((setting) => ['-c', setting])

const NO_DRIVERS = ['--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty']
const PLAIN =
  `branch cat-file check-ignore check-ref-format config for-each-ref ls-files ls-tree merge-base remote rev-list
  rev-parse show-ref symbolic-ref worktree`.split(/\s+/)

/** The subcommands that have been checked, each with the options that keep it from running a program. */
const SUBCOMMANDS = new Map([
  ...PLAIN.map((name): [string, string[]] => [name, []]),
  ...['diff', 'diff-tree', 'log', 'show'].map((name): [string, string[]] => [name, NO_DRIVERS]),
  ['status', ['--ignore-submodules=all']],
])

/** Git has no switch for filters, which it runs on the work tree's files. So it is told that each one is empty. */
function withoutFilters(folder: string, [name, ...options]: string[]): Record<string, string> | null {
  const compares = name === 'ls-files' && options.some((option) => /^-[a-z]*m|^--modified/.test(option))
  if (name !== 'status' && name !== 'diff' && !compares) return {}
  const listed = git(folder, ['config', '--list', '--name-only', '-z'])
  // A name that is not text cannot be handed back.
  if (listed === null || listed.includes('\ufffd')) return null
  const keys = listed.split('\0').filter((key) => key.startsWith('filter.'))
  const emptied = keys.flatMap((key, at) => [
    [`GIT_CONFIG_KEY_${at}`, key],
    [`GIT_CONFIG_VALUE_${at}`, ''],
  ])
  return { GIT_CONFIG_COUNT: String(keys.length), ...Object.fromEntries(emptied) }
}

/** What git prints, or null if it fails. `args` start with the subcommand. */
export function git(folder: string, args: string[], input?: string): string | null {
  const [name = '', ...rest] = args
  const options = SUBCOMMANDS.get(name)
  if (!options) throw new Error(`"git ${name}" has not been checked for the programs that it can run.`)
  const program = trustedProgram('git', folder)
  const filters = withoutFilters(folder, args)
  if (!program || !filters) return null
  const { HOME, XDG_CONFIG_HOME, NODE_ENV } = process.env
  const env = { HOME, XDG_CONFIG_HOME, NODE_ENV, PATH: '/usr/bin:/bin', GIT_ALLOW_PROTOCOL: '', ...filters }
  const { status, stdout } = spawnSync(
    program,
    ['--no-pager', '--no-optional-locks', ...RUN_NOTHING, name, ...options, ...rest],
    { cwd: folder, env, input, encoding: 'utf8', timeout: 5000, maxBuffer: Number.POSITIVE_INFINITY },
  )
  return status === 0 ? stdout : null
}
