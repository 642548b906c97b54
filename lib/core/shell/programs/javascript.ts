import type { Call } from '../call.ts'
import { parseOptions } from '../options.ts'
import {
  harmless,
  installs,
  type Program,
  type ProgramTable,
  publishes,
  subcommands,
  unknownEffects,
} from '../program.ts'
import { interpreter, launcher, mayMove } from './launchers.ts'

const VALUED = `-C -F --dir --cwd --prefix --filter --workspace --registry --loglevel --tag --otp --userconfig --cache
  --access --reporter`

const npx = launcher('-p -c -w --package --call --registry --cache')

const COMMON: ProgramTable = {
  [`install|i|in|ci|ic|clean-install|add|remove|rm|r|un|uninstall|update|u|up|upgrade|dedupe|ddp|prune|link|ln|unlink|
    rebuild|rb|audit fix|global add|global remove`]: installs,
  'install-test|it|install-ci-test|cit': (call) => {
    installs(call)
    call.exec()
  },
  'publish|pub|unpublish|deprecate|dist-tag add|dist-tag rm|dist-tag set|npm publish|owner add|owner rm': publishes,
  'ls|list|ll|why|explain|root|prefix|bin|help|config get|config list|pkg get': harmless,
  'exec|x|dlx': npx,
  'run|run-script|test|t|start': unknownEffects,
}

function versionOr(call: Call, otherwise: (call: Call) => void): void {
  if (call.args.join(' ') !== '-v') otherwise(call)
}

/** pnpm, yarn and bun run an installed tool when the word is no command of theirs. */
const scriptOrTool = (call: Call): void => versionOr(call, launcher(VALUED))

/** In yarn and bun, so does `run` when no script has that name. The first key to match wins. */
const RUNS_TOOLS: ProgramTable = { run: launcher(VALUED), ...COMMON }

const yarn: Program = subcommands(
  VALUED,
  { ...RUNS_TOOLS, 'workspace *|workspaces foreach': (call) => yarn(call) },
  (call) =>
    (parseOptions(call.args, VALUED).operands.length === 0 && call.args[0] !== '-v' ? installs : scriptOrTool)(call),
)

export const JAVASCRIPT: ProgramTable = {
  npm: mayMove(subcommands(`${VALUED} -w`, COMMON, (call) => versionOr(call, unknownEffects))),
  pnpm: mayMove(subcommands(VALUED, COMMON, scriptOrTool)),
  bun: mayMove(subcommands(VALUED, RUNS_TOOLS, scriptOrTool)),
  yarn: mayMove(yarn),
  'npx|pnpx|bunx|corepack': npx,
  'cross-env': (call) => call.run(call.args),
  dotenv: launcher('-e -v'),
  'node|nodejs|tsx|ts-node': interpreter(
    '-r --require --import --loader --env-file',
    '-e -p --eval --print --test --run',
  ),
  deno: subcommands('', { 'install|add|remove': installs, publish: publishes }),
  'lerna|changeset|jsr|vsce|ovsx': subcommands('', { publish: publishes }),
  'semantic-release|release-it|np': publishes,
  'tsc|eslint|prettier|biome|vite|vitest|jest|next|turbo': unknownEffects,
}
