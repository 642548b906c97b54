import type { Call } from '../call.ts'
import { isLiteral, plain } from '../marks.ts'
import { parseOptions } from '../options.ts'
import {
  byFlag,
  harmless,
  installs,
  type Program,
  type ProgramTable,
  publishes,
  subcommands,
  unknownEffects,
  unlessDryRun,
} from '../program.ts'
import { interpreter, launcher, mayMove } from './launchers.ts'
import { runsTask } from './scripts.ts'

const VALUED = `-C -F --dir --cwd --prefix --filter --workspace --registry --loglevel --tag --otp --userconfig --cache
  --access --reporter`

const node = interpreter('-r --require --import --loader --env-file', '-e -p --eval --print --test --run')
const npx = launcher('-p -c -w --package --call --registry --cache')

const WORKSPACE = /^(?:-F|-w|--filter|--workspace|workspace)$/

/** The packages that a manager's own arguments pick, if they pick any. */
function workspacesOf(args: readonly string[]): string[] | undefined {
  const words = args.flatMap((arg) => (/^--(?:filter|workspace)=/.test(arg) ? arg.split('=') : arg)).map(plain)
  const named = words.filter((_, at) => WORKSPACE.test(words[at - 1] ?? ''))
  if (named.length > 0) return named
  return words.some((word) => /^(?:-r|-ws|--recursive|--workspaces|workspaces)$/.test(word)) ? ['*'] : undefined
}

/** Reads the script that a package manager's arguments name. Any word may be one: `pnpm lint`, `npm test`. */
function runsPackageScript(call: Call, valued: string): void {
  const options = parseOptions(call.args, valued)
  const { operands, positions } = options
  let at = /^workspaces?$/.test(operands[0] ?? '') ? 2 : 0
  const isNamed = /^(?:run|run-script)$/.test(operands[at] ?? '')
  if (isNamed) at++
  const name = operands[at] === 't' ? 'test' : operands[at]
  if (name === undefined || !isLiteral(name)) return
  const rest = call.args.slice((positions[at] ?? 0) + 1)
  // npm keeps options for itself, up to the dashes.
  const args = rest.includes('--') || valued !== VALUED ? rest.slice(rest.indexOf('--') + 1 || rest.length) : rest
  const workspaces = workspacesOf(valued === VALUED ? call.args.filter((arg) => arg !== '-w') : call.args)
  const there = call.within(options.values('-C --dir --cwd --prefix'))
  there.runNamed({ file: 'package.json', name, workspaces }, args)
  if (isNamed || name !== 'publish') runsTask(call.withArgs(args), name)
}

function packageManager(program: Program, valued = VALUED): Program {
  return (call: Call) => {
    mayMove(program)(call)
    runsPackageScript(call, valued)
  }
}

const COMMON: ProgramTable = {
  [`install|i|in|ci|ic|clean-install|add|remove|rm|r|un|uninstall|update|u|up|upgrade|dedupe|ddp|prune|link|ln|unlink|
    rebuild|rb|audit fix|global add|global remove`]: installs,
  'install-test|it|install-ci-test|cit': (call) => {
    installs(call)
    call.exec()
  },
  'publish|pub': unlessDryRun(publishes),
  'unpublish|deprecate|dist-tag add|dist-tag rm|dist-tag set|npm publish|owner add|owner rm': publishes,
  'ls|list|ll|why|explain|root|prefix|bin|help|config get|config list|pkg get': harmless,
  'exec|x|dlx': npx,
  'run|run-script|test|t|start': unknownEffects,
}

function versionOr(call: Call, otherwise: (call: Call) => void): void {
  if (call.args.join(' ') !== '-v') otherwise(call)
}

/** pnpm, yarn and bun run an installed tool when the word is no command of theirs. */
const scriptOrTool = (call: Call): void => versionOr(call, launcher(VALUED))

/** In yarn and bun, so does `run` when no script has that name, and `exec` takes a line of shell. The first key to match wins. */
const RUNS_TOOLS: ProgramTable = {
  run: launcher(VALUED),
  exec: (call) => {
    call.exec()
    if (/\s/.test(call.args[0] ?? '')) call.script(call.args.join(' '))
    else npx(call)
  },
  ...COMMON,
}

const yarn: Program = subcommands(
  VALUED,
  { ...RUNS_TOOLS, 'workspace *|workspaces foreach': (call) => yarn(call) },
  (call) =>
    (parseOptions(call.args, VALUED).operands.length === 0 && call.args[0] !== '-v' ? installs : scriptOrTool)(call),
)

export const JAVASCRIPT: ProgramTable = {
  npm: packageManager(
    subcommands(`${VALUED} -w`, COMMON, (call) => versionOr(call, unknownEffects)),
    `${VALUED} -w`,
  ),
  pnpm: packageManager(subcommands(VALUED, COMMON, scriptOrTool)),
  bun: packageManager(subcommands(VALUED, RUNS_TOOLS, byFlag('-e -p --eval --print', node, scriptOrTool))),
  yarn: packageManager(yarn),
  'npx|pnpx|bunx|corepack': npx,
  'cross-env': (call) => call.run(call.args),
  dotenv: launcher('-e -v'),
  'node|nodejs|tsx|ts-node': (call) => {
    node(call)
    if (call.args[0] === '--run') call.runNamed({ file: 'package.json', name: call.args[1] ?? '' })
  },
  deno: subcommands('', {
    'install|add|remove': installs,
    publish: unlessDryRun(publishes),
    task: (call) => {
      const [name = '', ...args] = call.args
      call.exec()
      call.runNamed({ file: 'deno.json', name }, args)
      runsTask(call, name)
    },
  }),
  'lerna|changeset|jsr|vsce|ovsx': subcommands('', { publish: publishes }),
  'semantic-release|release-it|np': unlessDryRun(publishes),
  'tsc|eslint|prettier|biome|vite|vitest|jest|next': unknownEffects,
}
