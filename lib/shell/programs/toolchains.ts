import type { Call } from '../call.ts'
import { parseLeadingOptions, parseOptions } from '../options.ts'
import {
  byFlag,
  harmless,
  installs,
  type Program,
  type ProgramTable,
  publishes,
  subcommands,
  unknownEffects,
} from '../program.ts'
import { interpreter, launcher } from './launchers.ts'

/** `perl -pi -e … file` edits its files as `sed -i` does. */
function editsInPlace(valued: string, inline: string): Program {
  return (call: Call) => {
    const options = parseLeadingOptions(call.args, `${valued} ${inline} -i?`)
    interpreter(`${valued} -i?`, inline)(call)
    if (options.has('-i')) call.write(options.operands.slice(options.has(inline) ? 0 : 1))
  }
}

/** Build tools take several goals in any order. */
function goals(publishing: RegExp): Program {
  return (call: Call) => (call.args.some((arg) => publishing.test(arg)) ? publishes : unknownEffects)(call)
}

const INSTALLING =
  'install|reinstall|uninstall|remove|purge|autoremove|update|upgrade|dist-upgrade|full-upgrade|add|del'

export const TOOLCHAINS: ProgramTable = {
  cargo: subcommands('-C -Z --config --color --manifest-path', {
    'install|uninstall|add|remove|rm|update|fetch|binstall': installs,
    'publish|yank|release': publishes,
    'version|help': harmless,
    'run|test|build|check': unknownEffects,
  }),
  rustup: subcommands('', { 'install|update|* install|* add': installs, show: harmless, 'run *': launcher('') }),
  go: subcommands('-C', {
    'get|install|mod download|mod tidy': installs,
    version: harmless,
    env: byFlag('-w -u', unknownEffects, harmless),
  }),
  goreleaser: subcommands('', { 'release|publish': byFlag('--snapshot', unknownEffects, publishes) }),
  gem: subcommands('', { [INSTALLING]: installs, 'push|yank': publishes, list: harmless }),
  'bundle|bundler': subcommands('', { [INSTALLING]: installs, exec: launcher('') }),
  composer: subcommands('', { [`${INSTALLING}|require`]: installs }),
  dotnet: subcommands('', { 'add|restore|tool install': installs, 'nuget push': publishes }),
  'mvn|mvnw': goals(/^(?:deploy|deploy:.*|release:perform)$/),
  'gradle|gradlew': goals(/(?:^|:)publish(?!\w*MavenLocal)\w*$/),
  'apt|apt-get|dnf|yum|apk|zypper|brew|port|snap|choco|winget': subcommands('-o -t -c', {
    [INSTALLING]: installs,
    list: harmless,
  }),
  pacman: (call) =>
    (parseOptions(call.args).has('-S -R -U --sync --remove --upgrade') ? installs : unknownEffects)(call),
  dpkg: byFlag('-i -r -P --install --remove --purge', installs, unknownEffects),
  perl: editsInPlace('-I -M -m -F?', '-e -E'),
  ruby: editsInPlace('-I -r', '-e'),
  php: interpreter('-d -c', '-r -S'),
  'make|cmake|gcc|g++|clang|rustc|java|javac': unknownEffects,
}
