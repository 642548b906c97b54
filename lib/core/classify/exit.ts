import { isLiteral, plain } from '../shell/marks.ts'
import { parseLeadingOptions, parseOptions } from '../shell/options.ts'
import { parseGitOptions } from '../shell/programs/git-options.ts'
import { readSteps } from '../shell/steps.ts'

// What a command would run outside the sandbox. Whatever is not listed here might run something written inside it.

/** A command line, as it matters for leaving the sandbox. */
export interface Exit {
  /** The programs that `sandbox.leave` names. */
  programs: string[]
  /** Whether it is made only of programs whose effects are known, used in known ways. */
  isKnown: boolean
  /** Whether it talks to a forge or to a git remote, which takes the person's credentials. */
  reachesRemote: boolean
  steps: string[][]
}

type Check = (args: string[]) => boolean

const always: Check = () => true
const literal: Check = (args) => args.every(isLiteral)
/** Outside, the environment holds credentials again. */
const READS_ENVIRONMENT = /\benv\b|\$ENV\b/

/** They only shape what the other steps print, so an exit does not name them. */
const HELPERS: Record<string, Check> = {
  ...Object.fromEntries('echo true false : pwd sleep exit'.split(' ').map((name) => [name, always])),
  ...Object.fromEntries(
    'cat head tail wc cut tr uniq grep ls date base64 which'.split(' ').map((name) => [name, literal]),
  ),
  cd: (args) => args.length === 1 && literal(args) && !args[0]?.startsWith('-'),
  printf: ([format = '-']) => isLiteral(format) && !/^-|%[^a-z]*n/.test(format),
  sort: (args) => literal(args) && !args.some((arg) => arg.startsWith('--c')),
  sed: ([flag, range = '', ...files]) => flag === '-n' && /^\d+(?:,\d+)?p$/.test(range) && files.length === 0,
  jq: (args) => literal(args) && !args.some((arg) => READS_ENVIRONMENT.test(arg) || /^-\w*[fL]|^--from/.test(arg)),
}

const TEXT_OPTION = /^(?:-a?m|-[tbn]|--(?:message|title|body|notes|comment|subject))$/

/** The arguments without the free text of a message, which can be no option and no address. */
const withoutText = (args: string[]): string[] =>
  args.filter((_, at) => !TEXT_OPTION.test(args[at - 1] ?? '') || args[at - 2]?.match(TEXT_OPTION))

export const GIT_REMOTE_COMMAND = /^(?:push|fetch|pull|ls-remote)$/
const GIT_LOCAL_COMMAND =
  /^(?:add|commit|status|log|show|diff|branch|tag|checkout|switch|merge|rev-parse|rev-list|merge-base|remote)$/
/** Options that pick a program to run, open an editor, or lead into other repositories. */
const GIT_RUNS_MORE = /^--(?:ext|rec|upl|exec|repo|strat|edit|inter|sub|ignore-sub|mult|stdin)/

/** A run of git, without the options that go before its subcommand. Null if there are others than these. */
export function readGit(args: string[]): { folders: string[]; command: string; rest: string[] } | null {
  const options = parseLeadingOptions(args, '-C')
  const folders = options.values('-C')
  const [command = '', ...rest] = options.operands
  const others = args.slice(0, options.positions[0]).filter((arg) => !['-C', '--no-pager', ...folders].includes(arg))
  return others.length === 0 && literal(folders) ? { folders, command, rest } : null
}

/** The remote that a push or fetch names, if any. */
export const remoteOf = (command: string, rest: string[]): string | undefined =>
  parseGitOptions(command, rest).operands[0]

function git(args: string[]): boolean {
  const { command = '', rest = [] } = readGit(args) ?? {}
  const words = command === 'commit' ? withoutText(rest) : rest
  if (!literal(words) || words.some((word) => GIT_RUNS_MORE.test(word))) return false
  if (/^(?:merge|pull)$/.test(command) && words.some((word) => /^-\w*s/.test(word))) return false
  if (command === 'remote') return words.every((word) => word === '-v')
  return GIT_REMOTE_COMMAND.test(command)
    ? /^\w[\w.-]*$/.test(remoteOf(command, rest) ?? 'default')
    : GIT_LOCAL_COMMAND.test(command)
}

const GH_COMMAND =
  /^(?:(?:pr|issue|run|workflow|release|repo|search|label|gist|secret|variable|cache) (?!clone|download)|(?:api|status|auth status) )/
/** Another host than the forge, or another program than gh. */
const GH_GOES_ELSEWHERE = /^--(?:$|hostname|web|editor|clone)|^-[we]$|^[\w-]+:\/\/(?!(?:api\.)?github\.com\/)/

function gh(args: string[]): boolean {
  const words = args[0] === 'api' ? args : withoutText(args)
  const options = parseOptions(words, '-R --repo -q --jq --json')
  const repositories = [...options.values('-R --repo'), ...(words[0] === 'repo' ? options.operands.slice(2, 3) : [])]
  return (
    GH_COMMAND.test(`${options.operands.join(' ')} `) &&
    words.every((word) => (isLiteral(word) || /^body=/.test(word)) && !GH_GOES_ELSEWHERE.test(word)) &&
    repositories.every((name) => /^(?:(?:https:\/\/)?github\.com\/)?[\w.-]+(?:\/[\w.-]+)?$/.test(name)) &&
    !options.values('-q --jq').some((filter) => READS_ENVIRONMENT.test(filter))
  )
}

const SSH_SETTING =
  /^(?:BatchMode|ConnectTimeout|StrictHostKeyChecking|ServerAlive\w+|IdentitiesOnly|LogLevel)=[\w-]+$/i

/** Most options of ssh and scp can name a program, a library or a tunnel. */
const overSsh: Check = (args) =>
  literal(args) &&
  args.every((arg, at) => (args[at - 1] === '-o' ? SSH_SETTING.test(arg) : /^[^-]|^-(?:o|[46CnpPqrtTvil]+)$/.test(arg)))

const curl: Check = (args) =>
  literal(args) &&
  !parseOptions(args, '-H -d -X -o -w -F').has('-K -x --config --engine --variable --unix-socket --proxy') &&
  !args.some((arg) => /^(?:\w+:\/\/)?(?:localhost|127\.|0\.0\.0\.0|\[::)/i.test(arg))

const KNOWN: Record<string, Check> = {
  ...HELPERS,
  ...Object.fromEntries('cp mv rm rmdir mkdir touch tee'.split(' ').map((name) => [name, literal])),
  ...{ git, gh, curl, ssh: overSsh, scp: overSsh },
}

const passes = (table: Record<string, Check>, [program = '', ...args]: string[]): boolean =>
  Object.hasOwn(table, program) && table[program]?.(args) === true

export function readExit(command: string): Exit {
  const { steps, isPlain } = readSteps(command)
  const main = steps.filter((step) => !isPlain || !passes(HELPERS, step))
  const names = (main.length > 0 ? main : steps).map(([program = '']) => plain(program))
  return {
    programs: [...new Set(names)],
    isKnown: isPlain && steps.every((step) => passes(KNOWN, step)),
    reachesRemote: steps.some(
      ([program, ...args]) =>
        program === 'gh' || (program === 'git' && GIT_REMOTE_COMMAND.test(readGit(args)?.command ?? '')),
    ),
    steps,
  }
}
